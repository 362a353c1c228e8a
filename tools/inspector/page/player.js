// Which moment is shown, and how that moves.

import { Recording } from "./recording.js";
import { lastUpTo } from "./search.js";

/** @import {Moment} from "./recording.js" */

export class Player {
  recording = new Recording();
  /** The index of the moment that is shown. */
  cursor = -1;
  /** @type {"following" | "playing" | "paused"} */
  mode = "following";
  /** @type {number[]} The notable moments that pass the filter. */
  stops = [];
  /** @type {Set<string>} The states on whose entry it pauses. */
  breakpoints = new Set();
  /** The state whose entry paused it, if one did. */
  pausedOn = "";

  /** @type {string[]} */
  #wanted = [];
  /** @type {string[]} */
  #unwanted = [];
  #filtered = 0;
  #playhead = 0;

  /** @returns {Moment | undefined} */
  get moment() {
    return this.recording.moments[this.cursor];
  }

  get last() {
    return this.recording.moments.length - 1;
  }

  /** The position in `stops` of the last one that the cursor has reached, or -1. */
  get stop() {
    return lastUpTo(this.stops, this.cursor);
  }

  /**
   * Takes in what has been added, or starts over on another recording.
   * @param {Recording} recording
   */
  update(recording) {
    if (recording !== this.recording) {
      Object.assign(this, { recording, cursor: -1, mode: "following", stops: [], pausedOn: "" });
      this.#filtered = 0;
    }
    for (const moment of recording.moments.slice(this.#filtered))
      if (this.#passes(moment)) this.stops.push(moment.index);
    this.#filtered = recording.moments.length;
    if (this.mode === "following") this.#runTo(this.last);
  }

  /** @param {string} text Parts of event names; a "-" before one hides its events. */
  filter(text) {
    const words = text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter((word) => word && word !== "-");
    this.#wanted = words.filter((word) => !word.startsWith("-"));
    this.#unwanted = words.filter((word) => word.startsWith("-")).map((word) => word.slice(1));
    this.stops = [];
    this.#filtered = 0;
    this.update(this.recording);
  }

  /** @param {number} index */
  seek(index) {
    this.cursor = Math.min(Math.max(index, 0), this.last);
    this.mode = "paused";
    this.pausedOn = "";
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const position = direction > 0 ? this.stop + 1 : lastUpTo(this.stops, this.cursor - 1);
    this.seek(this.stops[position] ?? this.cursor);
  }

  /** Skips to the end, and stays there as the recording grows. */
  follow() {
    this.seek(this.last);
    this.mode = "following";
  }

  togglePlay() {
    this.pausedOn = "";
    this.mode = this.mode === "paused" ? "playing" : "paused";
    this.#playhead = this.moment?.x ?? 0;
  }

  /** @param {string} state */
  toggleBreakpoint(state) {
    if (!this.breakpoints.delete(state)) this.breakpoints.add(state);
  }

  /** @param {number} seconds */
  play(seconds) {
    this.#playhead += seconds;
    this.#runTo(lastUpTo(this.recording.moments, this.#playhead, ({ x }) => x));
    if (this.mode === "playing" && this.cursor === this.last) this.mode = "following";
  }

  /** @param {number} index */
  #runTo(index) {
    while (this.cursor < index) {
      const entered = this.recording.moments[++this.cursor].change?.entered;
      const state = entered?.find((name) => this.breakpoints.has(name));
      if (state !== undefined) {
        this.mode = "paused";
        this.pausedOn = state;
        return;
      }
    }
  }

  /** @param {Moment} moment */
  #passes({ notable, select }) {
    const event = select?.event?.toLowerCase() ?? "";
    const has = (/** @type {string} */ word) => event.includes(word);
    return notable && !this.#unwanted.some(has) && (!this.#wanted.length || this.#wanted.some(has));
  }
}
