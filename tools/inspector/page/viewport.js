// Pan and zoom for an SVG, by its viewBox.

const margin = 24;
const largestFit = 1.5;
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
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.#press(event, clicked));
  }

  /** @param {SVGSVGElement} svg */
  show(svg) {
    this.#svg = svg;
    this.#whole = DOMRect.fromRect(svg.viewBox.baseVal);
    this.#apply();
  }

  /** @param {Element[]} parts What to bring into view; by default the whole picture. */
  fit(parts = []) {
    const boxes = parts.filter((part) => part instanceof SVGGraphicsElement).map((part) => part.getBBox());
    const left = Math.min(...boxes.map(({ x }) => x));
    const top = Math.min(...boxes.map(({ y }) => y));
    const right = Math.max(...boxes.map(({ x, width }) => x + width));
    const bottom = Math.max(...boxes.map(({ y, height }) => y + height));
    this.#chosen = boxes.length ? this.#around(new DOMRect(left, top, right - left, bottom - top)) : undefined;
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
    const scale = Math.min(room(this.#frame.clientWidth) / width, room(this.#frame.clientHeight) / height, largestFit);
    return { x: x + width / 2, y: y + height / 2, scale };
  }

  #apply() {
    const { x, y, scale } = this.#view;
    const [width, height] = [this.#frame.clientWidth / scale, this.#frame.clientHeight / scale];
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
