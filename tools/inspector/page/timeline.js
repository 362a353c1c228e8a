// A lane for the events and one for each region. Drawing costs by the pixel, not by the moment.

import { byId, h, patch } from "./dom.js";

import { toneOf } from "./history.js";
import { lastUpTo } from "./search.js";
import { wheelFactor } from "./viewport.js";

/** @import {Scene} from "./main.js" */
/** @import {Player} from "./player.js" */
/** @import {Lane, Moment} from "./recording.js" */

const laneHeight = 22;
const rulerHeight = 20;
const labelSpacing = 80;
const widestDefault = 10;

/** @param {Moment} moment */
const xOf = (moment) => moment.x;

/**
 * Clears a canvas, and makes its units CSS pixels.
 * @param {string} id
 * @param {number} height
 */
function brush(id, height) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * A colour for a state, far from those of its neighbours and never a muddy yellow.
 * @param {number} state
 * @param {number} lightness
 */
function tint(state, lightness) {
  return `oklch(${lightness + (state % 3) * 0.035} 0.075 ${150 + ((state * 0.618) % 1) * 270})`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function shortened(context, text, room) {
  const { width } = context.measureText(text);
  return width <= room
    ? text
    : `${text.slice(0, Math.max(1, (text.length * (room - 11)) / width))}…`;
}

export class Timeline {
  #left = 0;
  #span = 1;
  #width = 1;
  /** Whether the user has chosen the span. */
  #zoomed = false;
  #revealed = -1;
  #player;
  #redraw;

  /**
   * @param {Player} player
   * @param {() => void} redraw
   */
  constructor(player, redraw) {
    this.#player = player;
    this.#redraw = redraw;
    for (const canvas of [byId("ruler"), byId("lanes")]) {
      canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        this.#scrub(event.offsetX);
      });
      canvas.addEventListener(
        "pointermove",
        (event) => canvas.hasPointerCapture(event.pointerId) && this.#scrub(event.offsetX),
      );
      canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    }
  }

  /** @param {Scene} scene */
  render(scene) {
    const { moment, recording } = scene;
    const { lanes } = moment.chart;
    patch(
      byId("lane-names"),
      lanes.map(({ name }) => h("div", { title: name }, name || "Chart")),
    );
    this.#width = byId("ruler").clientWidth;
    this.#frame(moment);

    const head = brush("ruler", rulerHeight + laneHeight);
    this.#drawRuler(head);
    this.#drawEvents(head);
    const body = brush("lanes", lanes.length * laneHeight);
    lanes.forEach(({ name }, row) => {
      const lane = recording.lanes.get(name);
      if (lane) this.#drawLane(body, lane, row * laneHeight);
    });
    for (const context of [head, body]) {
      context.fillStyle = colour("text");
      context.fillRect(Math.round(this.#pixel(moment.x)) - 1, 0, 2, context.canvas.height);
    }
  }

  get #moments() {
    return this.#player.recording.moments;
  }

  /** Where the lanes end: a little past the last moment, so that its states can be read. */
  get #end() {
    return this.#moments[this.#player.last].x + this.#span * 0.06;
  }

  /** @param {number} x */
  #pixel(x) {
    return ((x - this.#left) / this.#span) * this.#width;
  }

  /**
   * The index of the last moment at or before a pixel, or -1.
   * @param {number} pixel
   */
  #momentAt(pixel) {
    return lastUpTo(this.#moments, this.#left + (pixel / this.#width) * this.#span, xOf);
  }

  /**
   * Chooses what is in view, so that a cursor that moved is.
   * @param {Moment} moment
   */
  #frame({ index, x }) {
    const whole = Math.max(this.#moments[this.#player.last].x * 1.08, 0.2);
    this.#span = Math.min(this.#zoomed ? this.#span : widestDefault, whole);
    const isFar = Math.abs(x - this.#left - this.#span / 2) > this.#span * 0.6;
    if (index !== this.#revealed && isFar) this.#left = x - this.#span / 2;
    else if (index !== this.#revealed)
      this.#left = Math.min(Math.max(this.#left, x - this.#span * 0.94), x - this.#span * 0.02);
    this.#left = Math.max(-this.#span * 0.005, Math.min(this.#left, this.#end - this.#span));
    this.#revealed = index;
  }

  /** @param {number} pixel */
  #scrub(pixel) {
    if (this.#player.last < 0) return;
    // An event within a few pixels is what was aimed at.
    const { stops } = this.#player;
    const near = stops[lastUpTo(stops, this.#momentAt(pixel + 3))];
    const snaps = near !== undefined && this.#pixel(this.#moments[near].x) > pixel - 3;
    this.#player.seek(snaps ? near : this.#momentAt(pixel));
    this.#redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#left += ((event.deltaX || event.deltaY) / this.#width) * this.#span;
    } else {
      const span = Math.max(this.#span / wheelFactor(event), 0.05);
      this.#left += (event.offsetX / this.#width) * (this.#span - span);
      this.#span = span;
      this.#zoomed = true;
    }
    this.#redraw();
  }

  /** @param {number} pixel */
  #timeAt(pixel) {
    const index = Math.max(0, this.#momentAt(pixel));
    const { time, x } = this.#moments[index];
    const since = Math.max(0, ((pixel - this.#pixel(x)) / this.#width) * this.#span * 1e9);
    return Math.min(time + since, Math.max(time, this.#moments[index + 1]?.time ?? time));
  }

  /**
   * Marks where the clock passes a round time. It may stand still or go back along the way.
   * @param {CanvasRenderingContext2D} context
   */
  #drawRuler(context) {
    const least = (labelSpacing / this.#width) * this.#span * 1e9;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
    context.fillStyle = colour("quiet");
    let [last, free] = [this.#left > 0 ? Math.floor(this.#timeAt(0) / step) : -1, 0];
    for (let pixel = Math.max(0, Math.floor(this.#pixel(0))); pixel < this.#width; ++pixel) {
      const count = Math.floor(this.#timeAt(pixel) / step);
      if (count > last && pixel >= free) {
        context.fillRect(pixel, 4, 1, rulerHeight - 8);
        context.fillText(`${(count * step) / 1e9} s`, pixel + 5, rulerHeight / 2);
        free = pixel + labelSpacing * 0.7;
      }
      last = count;
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawEvents(context) {
    const { stops } = this.#player;
    const colours = {
      taken: colour("accent"),
      stopped: colour("stopped"),
      error: colour("error"),
      idle: colour("quiet"),
    };
    for (let i = lastUpTo(stops, this.#momentAt(0)) + 1; i < stops.length;) {
      const moment = this.#moments[stops[i]];
      const pixel = Math.round(this.#pixel(moment.x));
      if (pixel > this.#width) break;
      i = Math.max(i + 1, lastUpTo(stops, this.#momentAt(pixel + 2)) + 1);
      context.fillStyle = colours[toneOf(moment)];
      context.fillRect(pixel - 1, rulerHeight + 4, 2, laneHeight - 8);
      const name = moment.select?.event ?? "";
      const room =
        (i < stops.length ? this.#pixel(this.#moments[stops[i]].x) : this.#width) - pixel - 8;
      if (room > 8 && context.measureText(name).width < room)
        context.fillText(name, pixel + 4, rulerHeight + laneHeight / 2);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Lane} lane
   * @param {number} top
   */
  #drawLane(context, { starts, states }, top) {
    const [lightness, ink] = [Number(colour("lane-lightness")), colour("text")];
    for (let i = Math.max(0, lastUpTo(starts, this.#momentAt(0))); i < starts.length;) {
      const { x, chart } = this.#moments[starts[i]];
      const name = states[i];
      const from = Math.max(0, this.#pixel(x));
      if (from > this.#width) break;
      // States narrower than a pixel are skipped.
      i = Math.max(i + 1, lastUpTo(starts, this.#momentAt(from + 1)));
      if (name === null) continue;
      const width =
        Math.min(this.#pixel(this.#moments[starts[i]]?.x ?? this.#end), this.#width) - from;

      context.fillStyle = tint(chart.state(name).index, lightness);
      context.fillRect(from, top + 1, width > 4 ? width - 1 : width + 0.5, laneHeight - 2);
      if (width < 24) continue;
      context.fillStyle = ink;
      context.fillText(shortened(context, name, width - 7), from + 4, top + laneHeight / 2);
    }
  }
}
