// The chart's picture, with what is happening marked on it.

import { reasonOf } from "./api.js";
import { byId, h } from "./dom.js";
import { latest } from "./search.js";
import { Viewport } from "./viewport.js";

/** @import {Chart} from "./chart.js" */
/** @import {Scene} from "./main.js" */
/** @import {Finding, Subject} from "./types.js" */

/**
 * The id of the group that a finding is about.
 * @param {Finding} finding
 */
export function partOf({ state, transition }) {
  return transition === undefined ? `state-${state}` : `transition-${transition}`;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * Puts a warning sign on the corner of a state, or of a transition's label.
 * @param {Element} part
 * @param {Finding} finding
 */
function addBadge(part, { severity, message }) {
  const anchor = part.querySelector(".box, .plate") ?? part.querySelector(".head") ?? part;
  const { x, y, width } = /** @type {SVGGraphicsElement} */ (anchor).getBBox();
  const badge = shape("g", {
    class: `badge ${severity}`,
    transform: `translate(${x + width} ${y})`,
  });
  badge.append(
    shape("title", {}, message),
    shape("circle", { r: 7 }),
    shape("text", { y: 4 }, "!"),
  );
  part.append(badge);
}

export class Diagram {
  #frame = byId("diagram");
  /** @type {Chart | undefined} */
  #chart;
  /** @type {Map<string, Element>} The groups of the SVG, by id. */
  #parts = new Map();
  /** @type {Map<string, Set<string>>} The ids that have each class. */
  #marked = new Map();
  #tracking = false;
  /** @type {Element | undefined} */
  #tracked;
  #redraw;

  /**
   * @param {() => void} redraw
   * @param {(subject: Subject | undefined) => void} ask
   */
  constructor(redraw, ask) {
    this.#redraw = redraw;
    this.viewport = new Viewport(this.#frame, (target) => ask(this.#subjectOf(target)));
  }

  /** @param {Scene} scene */
  render(scene) {
    const {
      moment: { chart, index },
      recording,
      snapshot,
      player,
      subject,
    } = scene;
    if (chart !== this.#chart) this.#load(chart);
    /** @type {(names: Iterable<string>) => string[]} */
    const states = (names) =>
      [...names].map((name) => `state-${chart.statesByName.get(name)?.index}`);
    /** @type {(key: string) => string} */
    const transition = (key) => `transition-${chart.transitionsByKey.get(key)?.index}`;
    /** @type {(moment: number, taken: boolean) => string[]} */
    const candidates = (moment, taken) =>
      (moment < snapshot.since ? [] : (recording.moments[moment].select?.candidates ?? []))
        .filter(({ verdict }) => (verdict === "taken") === taken)
        .map((candidate) => transition(candidate.transition));

    this.#track(scene);
    this.mark("active", states(snapshot.active.keys()));
    this.mark("breakpoint", states(player.breakpoints));
    this.mark("taken", candidates(latest(recording.takings, index), true));
    const stop = player.stops[player.stop];
    const isEvent = recording.moments[stop]?.select?.event !== undefined;
    this.mark("stopped", isEvent ? candidates(stop, false) : []);
    this.mark(
      "selected",
      subject?.kind === "state"
        ? states([subject.name])
        : subject
          ? [transition(subject.name)]
          : [],
    );
  }

  /**
   * Keeps in view the leaf that was entered last.
   * @param {Scene} scene
   */
  #track({ moment: { chart }, snapshot }) {
    byId("track").setAttribute("aria-pressed", `${this.#tracking}`);
    if (!this.#tracking) return;
    const leaves = [...snapshot.active].filter(([name]) => chart.state(name).kind === "leaf");
    const [name] = leaves.sort(([, a], [, b]) => b.index - a.index)[0] ?? [""];
    const part = this.#parts.get(`state-${chart.statesByName.get(name)?.index}`);
    if (part && part !== this.#tracked) this.viewport.reveal(part);
    this.#tracked = part;
  }

  /**
   * Gives a class to exactly these groups.
   * @param {string} name
   * @param {string[]} ids
   */
  mark(name, ids) {
    const wanted = new Set(ids);
    for (const id of [...(this.#marked.get(name) ?? []), ...ids])
      this.#parts.get(id)?.classList.toggle(name, wanted.has(id));
    this.#marked.set(name, wanted);
  }

  fit() {
    this.#tracking = false;
    this.viewport.fit();
  }

  toggleTracking() {
    this.#tracking = !this.#tracking;
    this.#tracked = undefined;
  }

  /** @param {string} id */
  zoomTo(id) {
    const part = this.#parts.get(id);
    if (part) this.viewport.reveal(part);
  }

  /** @param {Chart} chart */
  async #load(chart) {
    this.#chart = chart;
    this.#parts.clear();
    try {
      const text = await chart.picture();
      if (chart !== this.#chart) return;
      const svg = /** @type {SVGSVGElement} */ (
        new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg")
      );
      this.#frame.replaceChildren(svg);
      this.#parts = new Map([...svg.querySelectorAll("g[id]")].map((part) => [part.id, part]));
      this.viewport.show(svg);
    } catch (error) {
      if (chart === this.#chart) this.#frame.replaceChildren(h("p.hint", {}, reasonOf(error)));
    }
    this.#redraw();

    await chart.validate();
    if (chart !== this.#chart) return;
    for (const finding of chart.findings) {
      const part = this.#parts.get(partOf(finding));
      if (part && finding.severity !== "note") addBadge(part, finding);
    }
    this.#redraw();
  }

  /**
   * @param {Element} target
   * @returns {Subject | undefined}
   */
  #subjectOf(target) {
    const [kind, index] = target.closest(".state, .transition")?.id.split("-") ?? [];
    const state = kind === "state" && this.#chart?.states[Number(index)];
    if (state) return { kind: "state", name: state.name };
    const transition =
      kind === "transition" && this.#chart?.transitions.find((one) => one.index === Number(index));
    return transition ? { kind: "transition", name: transition.key } : undefined;
  }
}
