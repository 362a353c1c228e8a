// One version of the chart.

import { get } from "./api.js";

/** @import {Description, Finding, State, Transition} from "./types.js" */

/**
 * Whether the state at `index` is `state` or lies inside it.
 * @param {State} state
 * @param {number} index
 */
function holds(state, index) {
  return state.index <= index && index < state.end;
}

export class Chart {
  /** @type {Finding[]} */
  findings = [];
  /** @type {Promise<string> | undefined} */
  #picture;
  /** @type {Promise<void> | undefined} */
  #validated;

  /**
   * @param {{generation: number, chart: number}} address How the server knows it.
   * @param {Description} description
   */
  constructor(address, { states, transitions, events, variables, functions }) {
    this.address = address;
    this.states = states;
    this.transitions = transitions;
    this.events = events;
    this.variables = variables;
    this.functions = functions;
    this.statesByName = new Map(states.map((state) => [state.name, state]));
    this.transitionsByKey = new Map(transitions.map((transition) => [transition.key, transition]));
    /** The keys of the transitions that listen to each event, by its name. */
    this.listeners = new Map(events.map(({ name, listeners }) => [name, listeners]));

    const regions = states.filter((state) => this.#isRegion(state) && state.kind !== "history");
    /** The regions in which something can change. */
    this.lanes = regions.filter((region) => {
      const child = states[region.index + 1];
      return (
        region.kind !== "parallel" && !(child?.kind === "parallel" && child.end === region.end)
      );
    });
  }

  /** Its SVG. */
  picture() {
    return (this.#picture ??= get("diagram", this.address).then((response) => response.text()));
  }

  /** Fills in `findings`. */
  validate() {
    return (this.#validated ??= get("findings", this.address).then(async (response) => {
      this.findings = await response.json();
    }));
  }

  /**
   * Adds to `listeners` the events that were recorded, which the chart need not mention.
   * @param {number} from The first record to look at.
   */
  async fetchListeners(from) {
    const response = await get("listeners", { ...this.address, from });
    for (const [event, keys] of Object.entries(await response.json()))
      this.listeners.set(event, keys);
  }

  /** @param {string} event */
  listenersOf(event) {
    return (this.listeners.get(event) ?? []).map((key) => this.transition(key));
  }

  /** @param {State} state */
  #isRegion(state) {
    return state.index === 0 || this.states[state.parent].kind === "parallel";
  }

  /**
   * The server has checked every name in a record.
   * @param {string} name
   */
  state(name) {
    return /** @type {State} */ (this.statesByName.get(name));
  }

  /** @param {string} key */
  transition(key) {
    return /** @type {Transition} */ (this.transitionsByKey.get(key));
  }

  /**
   * The innermost child of a parallel state that is or holds `state`, or else the root.
   * @param {State} state
   */
  regionOf(state) {
    while (!this.#isRegion(state)) state = this.states[state.parent];
    return state;
  }

  /**
   * The transitions from outside into `state`. If none names it, those into its nearest ancestor.
   * @param {State} state
   * @returns {Transition[]}
   */
  waysIn(state) {
    const ways = this.transitions.filter(
      ({ source, targets }) =>
        !holds(state, source) && targets.some((target) => holds(state, target)),
    );
    return ways.length || state.index === 0 ? ways : this.waysIn(this.states[state.parent]);
  }
}
