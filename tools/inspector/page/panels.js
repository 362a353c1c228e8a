// The panels beside the diagram: states, events, variables, timers, history states and findings.

import { byId, h, patch } from "./dom.js";
import { stateLink } from "./explain.js";
import { arrow, show, span } from "./format.js";

/** @import {Child} from "./dom.js" */
/** @import {Scene} from "./main.js" */
/** @import {Finding, Typed, Value} from "./types.js" */

/**
 * A panel with nothing to show takes no room.
 * @param {string} id
 * @param {Child[]} rows
 */
function fill(id, rows) {
  const body = byId(id);
  /** @type {HTMLElement} */ (body.parentElement).hidden = !rows.length;
  patch(body, rows);
}

/** @param {Scene} scene */
function activeStates({ moment: { chart, time }, snapshot }) {
  return [...snapshot.active]
    .filter(([name]) => chart.state(name).kind === "leaf")
    .sort(([a], [b]) => chart.state(a).index - chart.state(b).index)
    .map(([name, entry]) =>
      h(
        "div.row",
        {},
        stateLink(name),
        h("span.value.quiet", {}, entry.time === null ? "" : span(time - entry.time)),
      ),
    );
}

/** @param {Scene} scene */
function events({ moment, status, subject }) {
  return moment.chart.events.map(({ name, parameters, private: isPrivate }) => {
    const ask = {
      type: "button",
      "data-event": name,
      "aria-pressed": `${subject?.kind === "event" && subject.name === name}`,
    };
    if (!status.simulated || isPrivate) return h("button.chip", ask, name);
    return h(
      "form.send",
      { "data-send": name },
      h("button", { title: `Send ${name}` }, name),
      parameters.map((field) =>
        h("input", {
          name: field.name,
          "data-type": field.type,
          placeholder: field.name,
          title: `${field.name}: ${field.values?.join(", ") ?? field.type}`,
        }),
      ),
      h("button.ask", { ...ask, title: `Why not ${name}?` }, "?"),
    );
  });
}

/**
 * @param {Typed} variable
 * @param {Value | undefined} value
 */
function editor({ name, type, values }, value) {
  const common = { "data-set": name, "data-type": type, "aria-label": name };
  if (values)
    return h(
      "select",
      common,
      values.map((choice) => h("option", { selected: choice === value }, choice)),
    );
  if (type === "handle")
    return h("input", {
      ...common,
      value: value === undefined || value === null ? "null" : show(value),
    });
  if (type === "bool")
    return h("input", { ...common, type: "checkbox", value: "on", checked: value === true });
  return h("input", {
    ...common,
    value: type === "string" ? `${value ?? ""}` : show(value ?? (type === "any" ? null : 0)),
  });
}

/** @param {Scene} scene */
function variables({ moment, snapshot, status }) {
  /** @type {(variable: Typed, value: Value | undefined) => Child} */
  const row = (variable, value) =>
    h(
      Object.hasOwn(moment.change?.values ?? {}, variable.name) &&
        moment.change?.status === undefined
        ? "div.row.changed"
        : "div.row",
      {},
      h("code", { title: variable.name }, variable.name),
      status.simulated && !variable.readOnly
        ? editor(variable, value)
        : h("span.value", { title: show(value) }, show(value)),
    );
  const functions = status.simulated ? moment.chart.functions : [];
  return [
    ...moment.chart.variables.map((variable) => row(variable, snapshot.values.get(variable.name))),
    ...functions.map((declared) =>
      row({ ...declared, name: `${declared.name}()` }, status.results[`${declared.name}()`]),
    ),
  ];
}

/** @param {Scene} scene */
function timers({ moment: { chart, time }, snapshot }) {
  return snapshot.timers.map(({ kind, transition, event, due, total }) => {
    const remaining = Math.max(0, due - time);
    const name = transition === undefined ? event : arrow(chart, chart.transition(transition));
    const repeats =
      kind === "after" && transition !== undefined && chart.transition(transition).repeats;
    return h(
      "div.timer",
      {},
      h(
        "div.row",
        {},
        h("span", { title: name }, h("span.quiet", {}, `${repeats ? "every" : kind} `), name),
        h("span.value", {}, span(remaining)),
      ),
      h("progress", { max: total || 1, value: remaining }),
    );
  });
}

/** @param {Scene} scene */
function remembered({ snapshot }) {
  return [...snapshot.history].map(([name, states]) =>
    h("div.row", {}, h("span", {}, name), h("span.value", {}, states.join(", "))),
  );
}

/**
 * @param {Scene} scene
 * @param {Finding} finding
 * @param {number} index
 */
function findingCard({ status }, { severity, code, message, place, scenario }, index) {
  return h(
    `article.card.${severity}`,
    { "data-finding": index },
    h("div.words", {}, message),
    h(
      "footer",
      {},
      h("span", {}, `${place} ${code}`),
      status.simulated &&
        scenario.length > 0 &&
        h("button.link", { "data-reproduce": index, title: scenario.join("\n") }, "Reproduce"),
    ),
  );
}

/** @param {Scene} scene */
export function renderPanels(scene) {
  byId("clock-panel").hidden = byId("other-event").hidden = !scene.status.simulated;
  fill("active", activeStates(scene));
  fill("events", events(scene));
  fill("variables", variables(scene));
  fill("timers", timers(scene));
  fill("remembered", remembered(scene));
  fill(
    "findings",
    scene.moment.chart.findings.map((finding, index) => findingCard(scene, finding, index)),
  );
}
