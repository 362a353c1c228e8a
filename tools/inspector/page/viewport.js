// Pan and zoom for an SVG, by its viewBox.

const margin = 24;
const largestFit = 1.5;
const readableScale = 0.85;
const largestName = 2.2;
const dragThreshold = 4;

export class Viewport {
  /** @type {SVGSVGElement | undefined} */
  #svg;
  #whole = new DOMRect();
  /** The point of the picture in the middle, and the pixels to a unit. Unset while it all fits. */
  #chosen = /** @type {{x: number, y: number, scale: number} | undefined} */ (undefined);
  #frame;

  /**
   * @param {HTMLElement} frame
   * @param {(target: Element) => void} clicked Called for a press that was not a drag.
   */
  constructor(frame, clicked) {
    this.#frame = frame;
    new ResizeObserver(() => this.#apply()).observe(frame);
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener(
      "pointerdown",
      (event) => event.button === 0 && this.#press(event, clicked),
    );
  }

  /** @param {SVGSVGElement} svg */
  show(svg) {
    this.#svg = svg;
    this.#whole = DOMRect.fromRect(svg.viewBox.baseVal);
    this.#apply();
  }

  /** Shows the whole picture, from now on. */
  fit() {
    this.#chosen = undefined;
    this.#apply();
  }

  /**
   * Makes a part readable, and moves it to the middle unless it is well within view.
   * @param {Element} part
   */
  reveal(part) {
    const box = /** @type {SVGGraphicsElement} */ (part).getBBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const view = this.#view;
    const isNear =
      Math.abs(x - view.x) * view.scale < this.#frame.clientWidth * 0.38 &&
      Math.abs(y - view.y) * view.scale < this.#frame.clientHeight * 0.38;
    if (isNear && view.scale >= readableScale) return;
    this.#chosen = { x, y, scale: Math.max(view.scale, readableScale) };
    this.#apply();
  }

  /**
   * @param {number} factor
   * @param {number} dx The point that stays in place, in pixels from the middle.
   * @param {number} dy
   */
  zoom(factor, dx = 0, dy = 0) {
    const { x, y, scale: before } = this.#view;
    const scale = Math.min(Math.max(before * factor, this.#around(this.#whole).scale / 2), 6);
    this.#chosen = { x: x + dx / before - dx / scale, y: y + dy / before - dy / scale, scale };
    this.#apply();
  }

  get #view() {
    return this.#chosen ?? this.#around(this.#whole);
  }

  /** @param {DOMRect} box */
  #around({ x, y, width, height }) {
    const room = (/** @type {number} */ pixels) => Math.max(1, pixels - 2 * margin);
    const scale = Math.min(
      room(this.#frame.clientWidth) / width,
      room(this.#frame.clientHeight) / height,
      largestFit,
    );
    return { x: x + width / 2, y: y + height / 2, scale };
  }

  #apply() {
    const { x, y, scale } = this.#view;
    const [width, height] = [this.#frame.clientWidth / scale, this.#frame.clientHeight / scale];
    // From afar the names of states grow, as on a map.
    const magnified = Math.min(Math.max(Math.round(7 / scale) / 10, 1), largestName);
    this.#frame.style.setProperty("--magnified", `${magnified}`);
    this.#frame.classList.toggle("far", magnified > 1.3);
    this.#svg?.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { x, y, width, height } = this.#frame.getBoundingClientRect();
    this.zoom(wheelFactor(event), event.clientX - x - width / 2, event.clientY - y - height / 2);
  }

  /**
   * @param {PointerEvent} press
   * @param {(target: Element) => void} clicked
   */
  #press(press, clicked) {
    const { x, y, scale } = this.#view;
    const frame = this.#frame;
    let dragged = false;
    frame.setPointerCapture(press.pointerId);
    frame.onpointermove = ({ clientX, clientY }) => {
      const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
      dragged ||= Math.hypot(dx, dy) > dragThreshold;
      if (!dragged) return;
      this.#chosen = { x: x - dx / scale, y: y - dy / scale, scale };
      this.#apply();
    };
    frame.onpointerup = frame.onpointercancel = () => {
      frame.onpointermove = frame.onpointerup = frame.onpointercancel = null;
      if (!dragged && press.target instanceof Element) clicked(press.target);
    };
  }
}

/**
 * How much a turn of the wheel magnifies. A pinch on a touchpad comes as small turns with Ctrl.
 * @param {WheelEvent} event
 */
export function wheelFactor({ deltaY, ctrlKey }) {
  return Math.exp(-Math.max(-0.5, Math.min(0.5, deltaY * (ctrlKey ? 0.01 : 0.002))));
}
