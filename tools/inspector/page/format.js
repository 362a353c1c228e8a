// Times, values and transitions as people read them.

/** @import {Chart} from "./chart.js" */
/** @import {Transition, Value, Values} from "./types.js" */

/** @param {number} nanoseconds */
export function clock(nanoseconds) {
  return `${(nanoseconds / 1e9).toFixed(3)} s`;
}

/** @param {number} nanoseconds */
export function span(nanoseconds) {
  if (nanoseconds >= 1e9) return `${Number((nanoseconds / 1e9).toFixed(2))} s`;
  return `${Number((nanoseconds / 1e6).toPrecision(3))} ms`;
}

/**
 * A float from C++ has a tail of noise as a double, so fractions get the digits that a float has.
 * @param {Value | undefined} value
 */
export function show(value) {
  if (value === null || value === undefined) return "undefined";
  if (typeof value === "object") {
    const inside = Object.values(value)[0];
    return typeof inside === "string" && !("bytes" in value) ? inside : JSON.stringify(value);
  }
  if (typeof value === "number" && !Number.isInteger(value) && Math.fround(value) === value) {
    return `${Number(value.toPrecision(7))}`;
  }
  return JSON.stringify(value);
}

/** @param {Values | undefined} fields */
export function payload(fields) {
  return Object.entries(fields ?? {})
    .map(([name, value]) => `${name}=${show(value)}`)
    .join(" ");
}

/**
 * @param {Chart} chart
 * @param {Transition} transition
 */
export function arrow(chart, transition) {
  const source = chart.states[transition.source].name;
  const targets = transition.targets.map((target) => chart.states[target].name);
  return targets.length ? `${source} → ${targets.join(", ")}` : `${source} ↺`;
}

/** @param {Transition} transition */
export function trigger({ event, after, repeats, cond }) {
  const timing = after && `${repeats ? "every" : "after"} ${after}`;
  return [event, timing, cond && `[${cond}]`].filter(Boolean).join(" ") || "always";
}
