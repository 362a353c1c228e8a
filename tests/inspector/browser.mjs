// Drives headless Chromium over its DevTools pipe, so that the test needs no package.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** @import {Readable, Writable} from "node:stream" */

/** Only a test that fails waits this long. */
const patienceMilliseconds = 120_000;

/** The browser that STRATA_CHROMIUM names, or else the one on the PATH. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.STRATA_CHROMIUM || paths.find(existsSync);
}

/** A browser with one tab. */
export class Browser {
  /** @type {string[]} Uncaught exceptions, and what the Content-Security-Policy blocked. */
  errors = [];

  /** @type {Map<number, (reply: any) => void>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {string | undefined} */
  #session;
  #process;

  /**
   * @param {string} program
   * @param {string} profile An empty folder.
   */
  constructor(program, profile) {
    const flags = [
      ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
      ...[
        "--disable-background-networking",
        "--disable-component-update",
        "--remote-debugging-pipe",
      ],
      `--user-data-dir=${profile}`,
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ];
    this.#process = spawn(program, [...flags, "about:blank"], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let unread = "";
    /** @type {Readable} */ (this.#process.stdio[4]).setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  async attach() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#session = (
      await this.send("Target.attachToTarget", { targetId, flatten: true })
    ).sessionId;
    await this.send("Runtime.enable");
    await this.send("Log.enable");
    await this.send("Emulation.setDeviceMetricsOverride", {
      width: 1440,
      height: 900,
      deviceScaleFactor: 1,
      mobile: false,
    });
  }

  async close() {
    const exited = once(this.#process, "exit");
    this.#session = undefined;
    this.send("Browser.close");
    await exited;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  send(method, params = {}) {
    const id = ++this.#lastId;
    /** @type {Writable} */ (this.#process.stdio[3]).write(
      `${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`,
    );
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result),
      );
    });
  }

  /** @param {any} message */
  #receive({ id, method, params, ...reply }) {
    this.#waiting.get(id)?.(reply);
    this.#waiting.delete(id);
    if (method === "Runtime.exceptionThrown")
      this.errors.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.source === "security")
      this.errors.push(params.entry.text);
  }

  /** @param {string} url */
  open(url) {
    return this.send("Page.navigate", { url });
  }

  /**
   * Runs a function in the page.
   * @template T
   * @param {(argument: string) => T} script
   * @param {string} argument
   * @returns {Promise<Awaited<T>>}
   */
  async run(script, argument = "") {
    const expression = `(${script})(${JSON.stringify(argument)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /**
   * The text of each element that matches.
   * @param {string} selector
   */
  texts(selector) {
    return this.run(
      (s) => [...document.querySelectorAll(s)].map((element) => element.textContent ?? ""),
      selector,
    );
  }

  /**
   * Waits until the texts of the elements that match, with "|" between them, are as expected.
   * @param {string} selector
   * @param {string | RegExp} expected
   */
  async expect(selector, expected) {
    for (const deadline = Date.now() + patienceMilliseconds; ; await sleep(20)) {
      const text = (await this.texts(selector)).join("|");
      if (typeof expected === "string" ? text === expected : expected.test(text)) return;
      if (Date.now() > deadline || this.errors.length) {
        throw new Error(
          `${selector} reads ${JSON.stringify(text)}, not ${expected}\n${this.errors.join("\n")}`,
        );
      }
    }
  }

  /**
   * The middle of an element, once there is one.
   * @param {string} selector
   */
  async locate(selector) {
    await this.expect(`body:has(${selector}) #name`, /./);
    return this.run((s) => {
      const element = /** @type {Element} */ (document.querySelector(s));
      if (element instanceof HTMLElement) element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, selector);
  }

  /**
   * Presses the mouse on an element, and lets go `dx` pixels to the right.
   * @param {string} selector
   */
  async click(selector, dx = 0) {
    const { x, y } = await this.locate(selector);
    const button = { y, button: "left", clickCount: 1 };
    await this.send("Input.dispatchMouseEvent", { type: "mousePressed", x, ...button });
    if (dx)
      await this.send("Input.dispatchMouseEvent", {
        type: "mouseMoved",
        x: x + dx,
        buttons: 1,
        ...button,
      });
    await this.send("Input.dispatchMouseEvent", { type: "mouseReleased", x: x + dx, ...button });
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.send("Input.dispatchKeyEvent", {
        type: "keyDown",
        key,
        ...(key === "Enter" && { text: "\r" }),
      });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  /**
   * Replaces the text of an input, and presses Enter.
   * @param {string} selector
   * @param {string} text
   */
  async type(selector, text) {
    await this.click(selector);
    await this.run(
      (s) => /** @type {HTMLInputElement} */ (document.querySelector(s)).select(),
      selector,
    );
    await this.send("Input.insertText", { text });
    await this.press("Enter");
  }
}
