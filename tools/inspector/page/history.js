// The list of what happened. Only the rows in view exist.

import { byId, h, patch } from "./dom.js";
import { arrow, clock, payload, show, trigger } from "./format.js";

/** @import {Scene} from "./main.js" */
/** @import {Moment} from "./recording.js" */

const rowHeight = 24;
/** Browsers cap an element's height, so past this many rows the scroll bar moves faster. */
const mostRowsOfHeight = 500_000;

/**
 * The kind of a moment, which gives it its colour here and on the timeline.
 * @param {Moment} moment
 */
export function toneOf({ taken, select, logs }) {
  if (logs?.some(({ kind }) => kind !== "log")) return "error";
  if (taken) return "taken";
  return select?.candidates.length ? "stopped" : "idle";
}

/**
 * @param {Moment} moment
 * @param {Moment | undefined} previous
 * @returns {[string, string]} What happened, and what came of it.
 */
function summary({ chart, select, change, logs = [], taken }, previous) {
  const logged = logs.map(({ label, value }) => `${label && `${label}: `}${show(value)}`);
  if (select) {
    const chosen = select.candidates
      .filter(({ verdict }) => verdict === "taken")
      .map(({ transition }) => chart.transition(transition));
    const verdict = select.candidates[0]?.verdict.replace("_", " ") ?? "ignored";
    const outcome = taken ? chosen.map((transition) => arrow(chart, transition)) : [verdict];
    const cause = select.event ?? trigger(chosen[0]);
    return [`${cause} ${payload(select.data)}`.trim(), [...outcome, ...logged].join(" · ")];
  }
  const states = (change?.active ?? change?.entered ?? []).filter(
    (name) => chart.state(name).kind === "leaf",
  );
  const outcome = [states.join(", "), ...logged].filter(Boolean).join(" · ");
  if (change?.type === "state")
    return [previous ? (previous.chart === chart ? "(restore)" : "(reload)") : "(attach)", outcome];
  if (change?.goto) return [`(goto ${change.goto})`, outcome];
  if (change?.status) return [change.status === "stopped" ? "(stop)" : "(start)", outcome];
  return [logs.length ? "(log)" : "(change)", outcome];
}

export class History {
  #list = byId("history");
  #extent = byId("history-extent");
  #rows = byId("history-rows");
  #revealed = "";

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#list.addEventListener("scroll", redraw);
  }

  /** @param {Scene} scene */
  render({ player, recording: { moments } }) {
    const { stops, stop } = player;
    const list = this.#list;
    const pitch = rowHeight * Math.min(1, mostRowsOfHeight / stops.length);
    const visible = Math.floor(list.clientHeight / rowHeight);
    this.#extent.style.height = `${Math.max(0, stops.length - visible) * pitch + list.clientHeight}px`;

    const firstRow = () => Math.round(list.scrollTop / pitch);
    const current = `${stop} ${stops[stop]} ${visible}`;
    if (this.#revealed !== current) {
      this.#revealed = current;
      if (Math.abs(stop - firstRow() - visible / 2) > visible)
        list.scrollTop = (stop - (visible >> 1)) * pitch;
      else if (stop < firstRow()) list.scrollTop = stop * pitch;
      else if (stop >= firstRow() + visible) list.scrollTop = (stop - visible + 1) * pitch;
    }

    const rows = stops.slice(firstRow(), firstRow() + visible).map((index) => {
      const [cause, outcome] = summary(moments[index], moments[index - 1]);
      return h(
        `div.entry.${toneOf(moments[index])}`,
        {
          "data-moment": index,
          "aria-current": index === stops[stop] && "true",
          title: `${cause} ${outcome}`,
        },
        h("span.time", {}, clock(moments[index].time)),
        h("b", {}, cause),
        h("span", {}, outcome),
      );
    });
    patch(this.#rows, rows.length ? rows : h("p.hint", {}, "Nothing to list."));
    patch(byId("history-count"), stops.length.toLocaleString("en"));
  }
}
