// Keeps a Recording up to date with the server.

import { get, reasonOf, Refusal } from "./api.js";
import { Chart } from "./chart.js";
import { Recording } from "./recording.js";

/** @import {Line, Status} from "./types.js" */

const pollMilliseconds = 100;
const retryMilliseconds = 1000;
const recordTypes = new Set(["select", "change", "state", "log"]);

export class Feed {
  recording = new Recording();
  /** @type {Status} */
  status = { name: "", simulated: false, generation: -1, bytes: 0, problem: "", results: {} };
  /** Why the server cannot be asked, if it cannot. */
  failure = "";
  /** When a record last came, by `performance.now()`. */
  grewAt = -Infinity;

  #bytes = 0;
  #queue = Promise.resolve();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The part of the recording that has arrived, from 0 to 1. */
  get progress() {
    return this.#bytes >= this.status.bytes ? 1 : this.#bytes / this.status.bytes;
  }

  async follow() {
    for (;;) {
      await this.sync();
      await new Promise((resolve) =>
        setTimeout(resolve, this.failure ? retryMilliseconds : pollMilliseconds),
      );
    }
  }

  /** Resolves once all that the server has now is here. */
  sync() {
    this.#queue = this.#queue.then(async () => {
      try {
        await this.#catchUp();
        this.failure = "";
      } catch (error) {
        // A refusal means that the recording began afresh meanwhile, which the next status tells.
        if (!(error instanceof Refusal)) this.failure = reasonOf(error);
      }
      this.#changed();
    });
    return this.#queue;
  }

  async #catchUp() {
    /** @type {Status} */
    const status = await (await get("status")).json();
    const { generation } = status;
    if (generation !== this.status.generation) {
      this.recording = new Recording();
      this.#bytes = 0;
    } else if (status.bytes > this.#bytes) {
      this.grewAt = performance.now();
    }
    this.status = status;

    while (this.#bytes < status.bytes) {
      const bytes = await (await get("records", { generation, from: this.#bytes })).arrayBuffer();
      const lines = new TextDecoder().decode(bytes).split("\n");
      await this.#add(
        lines
          .map((line) => line.trim())
          .filter(Boolean)
          .map((line) => JSON.parse(line)),
      );
      this.#bytes += bytes.byteLength;
      this.#changed();
    }
  }

  /**
   * Adds all of the lines, or none if a request fails.
   * @param {Line[]} lines
   */
  async #add(lines) {
    const { recording, status } = this;
    /** @type {Chart[]} */
    const charts = [];
    let chart = recording.charts.at(-1);
    for (const line of lines) {
      if (line.type === "chart") {
        const address = {
          generation: status.generation,
          chart: recording.charts.length + charts.length,
        };
        chart = new Chart(address, await (await get("chart", address)).json());
        charts.push(chart);
      } else if (line.type === "select" && line.event !== undefined) {
        if (!chart?.listeners.has(line.event)) await chart?.fetchListeners(recording.recordCount);
      }
    }
    for (const line of lines) {
      if (line.type === "chart") recording.charts.push(...charts.splice(0, 1));
      else if (recordTypes.has(line.type)) recording.add(line);
    }
  }
}
