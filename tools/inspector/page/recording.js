// A recording as a list of moments, indexed so that any of them can be shown at once.

import { latest } from "./search.js";
import { Snapshot } from "./snapshot.js";

/** @import {Chart} from "./chart.js" */
/** @import {Change, Log, Select} from "./types.js" */

/**
 * A selection with what came of it, or else a change by itself.
 * @typedef {object} Moment
 * @property {number} index
 * @property {number} time
 * @property {number} x Its place on the timeline. Like time in seconds, but it never goes back,
 *     and leaves room between events of one instant.
 * @property {number} records How many records end with it.
 * @property {Chart} chart
 * @property {boolean} notable Whether the history lists it.
 * @property {boolean} taken
 * @property {Select} [select]
 * @property {Log[]} [logs]
 * @property {Change} [change]
 */

/** @typedef {{starts: number[], states: (string | null)[]}} Lane */

const checkpointSpacing = 256;
const roomForAnEvent = 0.016;

/**
 * @param {Map<string, number[]>} index
 * @param {string} key
 * @param {number} moment
 */
function file(index, key, moment) {
  const moments = index.get(key);
  if (moments) moments.push(moment);
  else index.set(key, [moment]);
}

/** @param {Select | Change | Log} record */
function takes(record) {
  return record.type === "select" && record.candidates.some(({ verdict }) => verdict === "taken");
}

/** @param {Select | Change | Log} record */
function isNotable(record) {
  if (record.type === "select") return record.event !== undefined || takes(record);
  if (record.type === "log") return true;
  return Boolean(record.entered ?? record.exited ?? record.active?.length);
}

export class Recording {
  /** @type {Moment[]} */
  moments = [];
  /** @type {Chart[]} */
  charts = [];
  /** @type {Map<string, Lane>} By the name of the region. */
  lanes = new Map();
  /** @type {Map<string, number[]>} The moments at which each event arrived. */
  arrivals = new Map();
  /** @type {Map<string, number[]>} Those at which each eventless transition had a new verdict. */
  checks = new Map();
  /** @type {number[]} Those at which transitions were taken. */
  takings = [];
  transitionCount = 0;
  recordCount = 0;

  #notableX = -Infinity;
  #head = new Snapshot();
  /** @type {Snapshot[]} The machine before every `checkpointSpacing`th moment. */
  #checkpoints = [];

  /** @param {Select | Change | Log} record */
  add(record) {
    const moment = this.#momentFor(record);
    moment.records = ++this.recordCount;
    if (record.type === "select") this.#addSelect(moment, record);
    else if (record.type === "log") (moment.logs ??= []).push(record);
    else this.#addChange(moment, record);
  }

  /** @param {number} index */
  snapshotAt(index) {
    const checkpoint = Math.floor(index / checkpointSpacing);
    const snapshot = this.#checkpoints[checkpoint].clone();
    for (let i = checkpoint * checkpointSpacing; i <= index; ++i) {
      const { change } = this.moments[i];
      if (change) snapshot.apply(change, i);
    }
    return snapshot;
  }

  /**
   * The last moment in [first, last] at which an event that `matches` arrived.
   * @param {(event: string) => boolean} matches
   * @param {number} first
   * @param {number} last
   * @returns {Moment | undefined}
   */
  lastArrival(matches, first, last) {
    let found = -1;
    for (const [event, moments] of this.arrivals)
      if (matches(event)) found = Math.max(found, latest(moments, last));
    return found >= first ? this.moments[found] : undefined;
  }

  /** @param {Select | Change | Log} record */
  #momentFor(record) {
    const last = this.moments.at(-1);
    const open = last && !last.change && (last.taken || !last.select) && last.time === record.time;
    if (
      open &&
      (record.type === "log" || (record.type === "change" && !record.game && !record.goto))
    )
      return last;

    const index = this.moments.length;
    if (index % checkpointSpacing === 0) this.#checkpoints.push(this.#head.clone());
    const notable = isNotable(record);
    let x = last ? last.x + Math.max(0, record.time - last.time) / 1e9 : 0;
    if (notable) this.#notableX = x = Math.max(x, this.#notableX + roomForAnEvent);
    const chart = this.charts[this.charts.length - 1];
    /** @type {Moment} */
    const moment = {
      index,
      time: record.time,
      x,
      records: 0,
      chart,
      notable,
      taken: takes(record),
    };
    this.moments.push(moment);
    return moment;
  }

  /**
   * @param {Moment} moment
   * @param {Select} select
   */
  #addSelect(moment, select) {
    moment.select = select;
    if (moment.taken) this.takings.push(moment.index);
    if (select.event !== undefined) file(this.arrivals, select.event, moment.index);
    for (const { transition, verdict } of select.candidates) {
      if (select.event === undefined) file(this.checks, transition, moment.index);
      if (verdict === "taken") ++this.transitionCount;
    }
  }

  /**
   * @param {Moment} moment
   * @param {Change} change
   */
  #addChange(moment, change) {
    moment.change = change;
    this.#head.apply(change, moment.index);

    const { chart } = moment;
    /** @type {Map<string, string | null>} */
    const shown = new Map();
    if (change.type === "state" || change.status === "running")
      for (const region of this.lanes.keys()) shown.set(region, null);
    for (const name of change.exited ?? []) shown.set(chart.regionOf(chart.state(name)).name, null);
    // States are entered from the outside in, so each lane is left with its innermost.
    for (const name of change.active ?? change.entered ?? [])
      shown.set(chart.regionOf(chart.state(name)).name, name);
    for (const [region, state] of shown) {
      const lane = this.lanes.get(region) ?? { starts: [], states: [] };
      this.lanes.set(region, lane);
      lane.starts.push(moment.index);
      lane.states.push(state);
    }
  }
}
