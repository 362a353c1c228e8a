// The "Why not?" panel.

import { byId, h, patch } from "./dom.js";
import { reasonAt, reasonNow, stateLink } from "./explain.js";
import { arrow, clock, payload, show, span, trigger } from "./format.js";

/** @import {Child} from "./dom.js" */
/** @import {Reason} from "./explain.js" */
/** @import {Scene} from "./main.js" */
/** @import {Moment} from "./recording.js" */
/** @import {State, Transition} from "./types.js" */

const mostCards = 50;
const mostIdleCards = 8;

/** @param {Child[]} words */
const note = (...words) => h("p.note", {}, words);

/** @param {Moment} moment */
const timeLink = ({ index, time }) =>
  h("button.link.time", { "data-seek": index, title: "Go to this moment" }, clock(time));

/**
 * @param {Scene} scene
 * @param {Transition[]} transitions
 * @param {(transition: Transition) => Reason} explain
 * @param {Moment} [about] The moment that the heading already names.
 */
function cards({ moment: { chart } }, transitions, explain, about) {
  const order = { taken: 0, stopped: 1, waiting: 2, idle: 3 };
  const explained = transitions.map((transition) => ({ transition, ...explain(transition) }));
  explained.sort((a, b) => order[a.tone] - order[b.tone]);
  const telling = explained.filter(({ tone }) => tone !== "idle").length;
  const shown = Math.min(telling + mostIdleCards, mostCards);
  return [
    explained
      .slice(0, shown)
      .map(({ transition, tone, label, words, moment }) =>
        h(
          `article.card.${tone}`,
          { "data-highlight": transition.index },
          h("header", {}, h("b", {}, arrow(chart, transition)), h("span.verdict", {}, label)),
          h("code.trigger", {}, trigger(transition)),
          h("div.words", {}, words),
          h(
            "footer",
            {},
            h("span", {}, transition.place),
            moment && moment !== about && timeLink(moment),
          ),
        ),
      ),
    explained.length > shown && note(`And ${explained.length - shown} more.`),
  ];
}

/**
 * @param {Scene} scene
 * @param {Moment} moment
 */
function aboutMoment(scene, moment) {
  const { chart, select, change, logs = [] } = moment;
  const event = select?.event;
  const transitions =
    event === undefined
      ? (select?.candidates ?? []).map(({ transition }) => chart.transition(transition))
      : chart.listenersOf(event);
  /** @type {(title: string, names?: string[]) => Child} */
  const list = (title, names) =>
    names &&
    note(
      title,
      names.map((name, i) => [i ? ", " : " ", stateLink(name)]),
    );
  return [
    h(
      "h3",
      {},
      event ?? (select ? "Eventless" : "The machine"),
      h("small", {}, payload(select?.data)),
      timeLink(moment),
    ),
    event !== undefined && !transitions.length && note("No transition listens to this event."),
    list("Left", change?.exited),
    list("Entered", change?.entered),
    list("Now in", change?.active),
    logs.map(({ kind, label, value }) =>
      h(kind === "log" ? "p.log" : "p.log.error", {}, `${label && `${label}: `}${show(value)}`),
    ),
    cards(scene, transitions, (transition) => reasonAt(moment, transition), moment),
  ];
}

/**
 * @param {Scene} scene
 * @param {string} event
 */
function aboutEvent(scene, event) {
  const { recording, snapshot, moment } = scene;
  const arrival = recording.lastArrival((name) => name === event, snapshot.since, moment.index);
  if (arrival) return aboutMoment(scene, arrival);
  return [
    h("h3", {}, event),
    note("It has not arrived since the machine was started, restored or reloaded."),
    cards(scene, moment.chart.listenersOf(event), (transition) => reasonNow(scene, transition)),
  ];
}

/**
 * @param {Scene} scene
 * @param {State} state
 */
function aboutState(scene, state) {
  const { moment, snapshot, player } = scene;
  const entry = snapshot.active.get(state.name);
  const ways = entry
    ? state.waysOut.map((key) => moment.chart.transition(key))
    : moment.chart.waysIn(state);
  const age = entry && entry.time !== null ? ` for ${span(moment.time - entry.time)}` : "";
  const checkbox = h("input", {
    type: "checkbox",
    value: "on",
    checked: player.breakpoints.has(state.name),
    "data-breakpoint": state.name,
  });
  return [
    h("h3", {}, entry ? `Why still in ${state.name}?` : `Why not in ${state.name}?`),
    h(
      "p.note.split",
      {},
      h("span", {}, entry ? `Active${age}` : "Not active"),
      h("label", {}, checkbox, "Pause on entry"),
    ),
    !ways.length && note(entry ? "No transition leaves it." : "No transition leads to it."),
    cards(scene, ways, (transition) => reasonNow(scene, transition, entry && state.name)),
  ];
}

/** @param {Scene} scene */
function answer(scene) {
  const { subject, moment, player, recording, snapshot } = scene;
  const state = subject?.kind === "state" && moment.chart.statesByName.get(subject.name);
  if (state) return aboutState(scene, state);
  const transition =
    subject?.kind === "transition" && moment.chart.transitionsByKey.get(subject.name);
  if (transition) return cards(scene, [transition], (one) => reasonNow(scene, one));
  if (subject?.kind === "event" && moment.chart.listeners.has(subject.name))
    return aboutEvent(scene, subject.name);
  const stop = player.stops[player.stop] ?? -1;
  return [
    stop >= snapshot.since && aboutMoment(scene, recording.moments[stop]),
    h("p.hint", {}, "Click a state, a transition or an event to see what is stopping it."),
  ];
}

/** @param {Scene} scene */
export function renderWhy(scene) {
  byId("clear-subject").hidden = !scene.subject;
  patch(byId("why"), answer(scene));
}
