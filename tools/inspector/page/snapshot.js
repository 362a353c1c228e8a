// Everything about the machine at one moment.

/** @import {Change, Timer, Value} from "./types.js" */

/**
 * When a state was entered.
 * @typedef {object} Entry
 * @property {number} index The moment, or the restore that followed it.
 * @property {number | null} time Null if the recording did not see it.
 */

export class Snapshot {
  status = "unstarted";
  /** @type {Map<string, Entry>} */
  active = new Map();
  /** @type {Map<string, Value>} */
  values = new Map();
  /** @type {Map<string, string[]>} */
  history = new Map();
  /** @type {Timer[]} */
  timers = [];
  /** The moment of the last start, restore or reload. Those before it are another past. */
  since = 0;

  clone() {
    const { active, values, history } = this;
    const maps = { active: new Map(active), values: new Map(values), history: new Map(history) };
    return Object.assign(new Snapshot(), this, maps);
  }

  /**
   * @param {Change} change
   * @param {number} index Its moment.
   */
  apply(change, index) {
    if (change.type === "state") this.#replace(change, index);
    else if (change.status === "running") Object.assign(this, { active: new Map(), since: index });
    for (const name of change.exited ?? []) this.active.delete(name);
    for (const name of change.entered ?? []) this.active.set(name, { index, time: change.time });
    for (const [name, value] of Object.entries(change.values ?? {})) this.values.set(name, value);
    for (const [name, states] of Object.entries(change.history ?? {}))
      this.history.set(name, states);
    this.timers = change.timers ?? this.timers;
    this.status = change.status ?? this.status;
  }

  /**
   * @param {Change} state
   * @param {number} index
   */
  #replace(state, index) {
    const before = this.active;
    Object.assign(this, new Snapshot(), { since: index });
    for (const name of state.active ?? []) {
      const time = before.get(name)?.time ?? Infinity;
      this.active.set(name, { index, time: time <= state.time ? time : null });
    }
  }
}
