// Drives a simulated chart, by sending lines of a scenario.

import { post, reasonOf } from "./api.js";
import { byId, delegate } from "./dom.js";

/** @import {Feed} from "./feed.js" */
/** @import {Player} from "./player.js" */

const frameMilliseconds = 16;
const longestCatchUp = 250;

/**
 * What was typed, as a scenario writes it.
 * @param {HTMLInputElement} input
 */
function literal(input) {
  if (input.type === "checkbox") return `${input.checked}`;
  return input.dataset.type === "string" ? JSON.stringify(input.value) : input.value.trim();
}

export class Simulator {
  running = false;
  /** Why the last command was refused, if it was. */
  refusal = "";

  #queue = Promise.resolve();
  #feed;
  #player;

  /**
   * @param {Feed} feed
   * @param {Player} player
   */
  constructor(feed, player) {
    this.#feed = feed;
    this.#player = player;
    delegate("submit", "send", (name, form, event) => {
      event.preventDefault();
      const fields = [...form.querySelectorAll("input")].filter((input) => input.value !== "");
      this.#command(
        [
          "send",
          JSON.stringify(name),
          ...fields.map((input) => `${input.name}=${literal(input)}`),
        ].join(" "),
      );
    });
    delegate("change", "set", (name, input) => {
      if (input instanceof HTMLInputElement) this.#command(`set ${name} = ${literal(input)}`);
      if (input instanceof HTMLSelectElement) this.#command(`set ${name} = "${input.value}"`);
    });
    delegate("click", "step", (duration) => this.#command(`step ${duration}`));
    delegate("submit", "command", (start, form, event) => {
      event.preventDefault();
      this.#command(`${start} ${form.querySelector("input")?.value}`);
    });
    byId("run").addEventListener("click", () => this.#toggleRun());
    byId("restart").addEventListener("click", () => this.replay([]));
  }

  /**
   * Starts the chart afresh, and runs these lines.
   * @param {string[]} lines
   */
  replay(lines) {
    return this.#act(async () => {
      await post("restart");
      for (const line of lines) await post("command", line);
    });
  }

  /** @param {string} line */
  #command(line) {
    return this.#act(() => post("command", line));
  }

  /**
   * Acts on the present, whichever moment is shown, and in the order that the user asked.
   * @param {() => Promise<unknown>} request
   */
  #act(request) {
    this.#queue = this.#queue.then(async () => {
      this.#player.follow();
      this.refusal = await request().then(() => "", reasonOf);
      await this.#feed.sync();
    });
    return this.#queue;
  }

  /** Advances the clock as fast as the real one, until something pauses the player. */
  async #toggleRun() {
    this.running = !this.running;
    this.#player.follow();
    this.refusal = "";
    let stepped = performance.now();
    while (this.running && this.#player.mode === "following" && !this.refusal) {
      const milliseconds = Math.min(Math.round(performance.now() - stepped), longestCatchUp);
      stepped = performance.now();
      await this.#command(`step ${milliseconds}ms`);
      await new Promise((resolve) => setTimeout(resolve, frameMilliseconds));
    }
    this.running = false;
  }
}
