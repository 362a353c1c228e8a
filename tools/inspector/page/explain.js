// Why a transition fired or did not, in words.

import { h } from "./dom.js";
import { arrow, clock, show, span } from "./format.js";
import { latest } from "./search.js";

/** @import {Chart} from "./chart.js" */
/** @import {Child} from "./dom.js" */
/** @import {Moment} from "./recording.js" */
/** @import {Scene} from "./main.js" */
/** @import {Candidate, Transition} from "./types.js" */

/**
 * @typedef {object} Reason
 * @property {"taken" | "stopped" | "waiting" | "idle"} tone
 * @property {string} label
 * @property {Child} words
 * @property {Moment} [moment] When it was so.
 */

/** @param {string} text */
const code = (text) => h("code", {}, text);

/**
 * A name that asks about its state when clicked.
 * @param {string} name
 */
export const stateLink = (name) => h("button.link", { "data-state": name }, name);

/** @param {Candidate} candidate */
function readings(candidate) {
  return Object.entries(candidate.readings ?? {}).map(([name, value]) =>
    h("div.reading", {}, code(name), " was ", h("b", {}, show(value))),
  );
}

/**
 * @param {Chart} chart
 * @param {Candidate} candidate
 * @returns {[string, Child]}
 */
function outranked(chart, { transition, verdict, by = "" }) {
  const winner = chart.transition(by);
  const source = chart.states[winner.source];
  const link = h("button.link", { "data-transition": by }, arrow(chart, winner));
  if (verdict === "conflict")
    return ["Conflict", [link, " comes first, and they would leave the same state."]];
  if (verdict === "not_drawn")
    return ["Not drawn", ["It was enabled, but the draw fell to ", link, "."]];
  if (verdict === "consumed") {
    const region = chart.regionOf(source);
    return [
      "Consumed",
      [
        "The earlier region ",
        stateLink(region.name || source.name),
        " consumed the event with ",
        link,
        ".",
      ],
    ];
  }
  if (winner.source === chart.transition(transition).source)
    return [
      "Outranked",
      [
        link,
        winner.weight
          ? " was drawn, and a weighted transition stands before this one."
          : " stands before it, and was chosen.",
      ],
    ];
  return [
    "Deeper state",
    ["The deeper state ", stateLink(source.name), " took it with ", link, "."],
  ];
}

/**
 * @param {Chart} chart
 * @param {Candidate} candidate
 * @param {number} time
 * @returns {[string, Child]}
 */
function verdictWords(chart, candidate, time) {
  const { after, cooldown } = chart.transition(candidate.transition);
  const remaining = h("b", {}, span(Math.max(0, (candidate.due ?? 0) - time)));
  switch (candidate.verdict) {
    case "taken":
      return ["Taken", readings(candidate)];
    case "guard_false":
      return ["Guard false", readings(candidate)];
    case "guard_failed":
      return ["Guard failed", ["It raised ", code("error.execution"), ".", readings(candidate)]];
    case "spent":
      return ["Spent", ["Its wait of ", code(after), " does not end again in this visit."]];
    case "too_early":
      return ["Too early", [remaining, " left to wait, of ", code(after), "."]];
    case "cooling_down":
      return ["Cooling down", [remaining, " left of its cooldown of ", code(cooldown), "."]];
    case "handled":
      return [
        "Handled",
        ["The ", code("handle"), " hook of ", stateLink(candidate.by ?? ""), " took the event."],
      ];
    default:
      return outranked(chart, candidate);
  }
}

/**
 * What became of a transition in the selection of `moment`.
 * @param {Moment} moment
 * @param {Transition} transition
 * @param {number} time From when a wait is measured.
 * @returns {Reason}
 */
export function reasonAt(moment, transition, time = moment.time) {
  const { chart, select } = moment;
  const candidate = select?.candidates.find((one) => one.transition === transition.key);
  if (!candidate) {
    const words = [
      stateLink(chart.states[transition.source].name),
      " was not active when ",
      code(select?.event ?? ""),
      " arrived.",
    ];
    return { tone: "idle", label: "Not active", words, moment };
  }
  const [label, words] = verdictWords(chart, candidate, time);
  return { tone: candidate.verdict === "taken" ? "taken" : "stopped", label, words, moment };
}

/**
 * Why a transition has not fired by the moment that is shown.
 * @param {Scene} scene
 * @param {Transition} transition
 * @param {string} [held] An active state that it would leave. What came before that does not count.
 * @returns {Reason}
 */
export function reasonNow({ recording, moment: now, snapshot }, transition, held) {
  const source = now.chart.states[transition.source].name;
  const entry = snapshot.active.get(source);
  /** @type {Reason} */
  const inactive = {
    tone: "idle",
    label: "Not active",
    words: [stateLink(source), " is not active."],
  };

  if (!transition.event) {
    const checked = latest(recording.checks.get(transition.key) ?? [], now.index);
    if (!entry) return checked === now.index ? reasonAt(now, transition) : inactive;
    // A verdict is recorded only when it changes, so the last one still stands.
    if (checked > entry.index) return reasonAt(recording.moments[checked], transition, now.time);
    return { tone: "idle", label: "Not checked", words: "It has not been checked yet." };
  }

  const arrival = recording.lastArrival(
    (event) => now.chart.listenersOf(event).includes(transition),
    snapshot.since,
    now.index,
  );
  if (!entry) return arrival ? reasonAt(arrival, transition) : inactive;
  const heldSince = snapshot.active.get(held ?? source)?.index ?? 0;
  if (arrival && arrival.index > Math.max(entry.index, heldSince))
    return reasonAt(arrival, transition);
  const waiter = held && heldSince > entry.index ? held : source;
  const words = [
    [code(transition.event), " has not arrived since ", stateLink(waiter), " was entered."],
    arrival &&
      arrival.index !== Math.max(entry.index, heldSince) &&
      ` It last came at ${clock(arrival.time)}.`,
  ];
  return { tone: "waiting", label: "No event", words, moment: arrival };
}
