// Joins the parts of the page, and handles its keys and buttons.

import { Diagram, partOf } from "./diagram.js";
import { byId, delegate, patch } from "./dom.js";
import { exportScenario } from "./export.js";
import { Feed } from "./feed.js";
import { clock } from "./format.js";
import { History } from "./history.js";
import { renderPanels } from "./panels.js";
import { Player } from "./player.js";
import { Simulator } from "./simulator.js";
import { Timeline } from "./timeline.js";
import { renderWhy } from "./why.js";

/** @import {Moment, Recording} from "./recording.js" */
/** @import {Snapshot} from "./snapshot.js" */
/** @import {Status, Subject} from "./types.js" */

/**
 * What every view draws from.
 * @typedef {object} Scene
 * @property {Status} status
 * @property {Recording} recording
 * @property {Player} player
 * @property {Moment} moment
 * @property {Snapshot} snapshot
 * @property {Subject | undefined} subject What the user asked about.
 */

/** A recording that grew this recently belongs to a running game. */
const liveMilliseconds = 1500;

/** @type {Subject | undefined} */
let subject;
let scheduled = false;
let lastFrame = 0;
let lastNews = "";

const player = new Player();
const feed = new Feed(() => {
  player.update(feed.recording);
  const news = JSON.stringify([
    feed.status,
    feed.progress,
    feed.failure,
    simulator.refusal,
    simulator.running,
    modeName(),
  ]);
  if (news !== lastNews) redraw();
  lastNews = news;
});
const simulator = new Simulator(feed, player);
const diagram = new Diagram(redraw, ask);
const timeline = new Timeline(player, redraw);
const history = new History(redraw);
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));

function redraw() {
  if (!scheduled) requestAnimationFrame(render);
  scheduled = true;
}

/** @param {Subject | undefined} about */
function ask(about) {
  subject = about;
  redraw();
}

function modeName() {
  if (feed.progress < 1 && feed.grewAt < 0) return `Loading ${Math.floor(feed.progress * 100)}%`;
  if (player.pausedOn) return `Paused on entry to ${player.pausedOn}`;
  if (player.mode !== "following") return player.mode === "paused" ? "Paused" : "Playing";
  if (feed.status.simulated) return "Simulating";
  return performance.now() - feed.grewAt < liveMilliseconds ? "Live" : "At the end";
}

function renderFrame() {
  const { name, problem } = feed.status;
  document.title = `${name} · Strata inspector`;
  document.body.dataset.mode = player.mode;
  patch(byId("name"), name);
  patch(byId("mode"), modeName());
  patch(
    byId("problem"),
    feed.failure || [simulator.refusal.trim(), problem].filter(Boolean).join("\n"),
  );
  patch(byId("run"), simulator.running ? "Stop" : "Run");
  const count = player.recording.transitionCount;
  patch(byId("count"), `${count.toLocaleString("en")} transition${count === 1 ? "" : "s"}`);
  scrubber.max = `${player.last}`;
  scrubber.value = `${player.cursor}`;
}

/** @param {number} now */
function render(now) {
  scheduled = false;
  if (player.mode === "playing") {
    player.play(Math.min(now - lastFrame, 100) / 1000);
    redraw();
  }
  lastFrame = now;
  renderFrame();

  const { moment, recording } = player;
  document.body.classList.toggle("empty", !moment);
  if (!moment) return;
  /** @type {Scene} */
  const scene = {
    status: feed.status,
    recording,
    player,
    moment,
    snapshot: recording.snapshotAt(moment.index),
    subject,
  };
  patch(
    byId("clock"),
    clock(moment.time),
    scene.snapshot.status !== "running" && ` · ${scene.snapshot.status}`,
  );
  renderPanels(scene);
  renderWhy(scene);
  for (const view of [diagram, timeline, history]) view.render(scene);
}

/** @type {Record<string, () => void>} By `data-action`. */
const actions = {
  first: () => player.seek(0),
  previous: () => player.step(-1),
  next: () => player.step(1),
  previousFrame: () => player.seek(player.cursor - 1),
  nextFrame: () => player.seek(player.cursor + 1),
  follow: () => player.follow(),
  play: () => player.togglePlay(),
  filter: () => filter.select(),
  clear: () => {
    simulator.refusal = "";
    ask(undefined);
  },
  breakpoint: () => subject?.kind === "state" && player.toggleBreakpoint(subject.name),
  zoomIn: () => diagram.viewport.zoom(1.4),
  zoomOut: () => diagram.viewport.zoom(1 / 1.4),
  fit: () => diagram.fit(),
  track: () => diagram.toggleTracking(),
  export: () => player.moment && exportScenario(player.moment, feed.status.name),
};

const keys = new Map([
  ["Home", actions.first],
  ["ArrowLeft", actions.previous],
  ["ArrowRight", actions.next],
  [",", actions.previousFrame],
  [".", actions.nextFrame],
  ["End", actions.follow],
  [" ", actions.play],
  ["/", actions.filter],
  ["Escape", actions.clear],
  ["b", actions.breakpoint],
  ["+", actions.zoomIn],
  ["=", actions.zoomIn],
  ["-", actions.zoomOut],
  ["f", actions.fit],
  ["t", actions.track],
  ["e", actions.export],
]);

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  if (target instanceof HTMLInputElement && target.type === "text") {
    if (event.key === "Escape" || (event.key === "Enter" && !target.form)) target.blur();
    return;
  }
  const action = keys.get(event.key);
  if (!action || (event.key === " " && target.matches("button, [type=checkbox]"))) return;
  event.preventDefault();
  action();
  redraw();
});

/** @param {string} index */
const finding = (index) => player.moment?.chart.findings[Number(index)];

delegate("click", "action", (name) => actions[name]());
for (const kind of /** @type {const} */ (["state", "event", "transition"]))
  delegate("click", kind, (name) => ask({ kind, name }));
delegate("click", "seek", (index) => player.seek(Number(index)));
delegate("click", "moment", (index) => {
  player.seek(Number(index));
  ask(undefined);
});
delegate("change", "breakpoint", (state) => player.toggleBreakpoint(state));
delegate("click", "reproduce", (index) => simulator.replay(finding(index)?.scenario ?? []));
delegate("click", "finding", (index, _, event) => {
  const found = finding(index);
  if (found && !(event.target instanceof HTMLButtonElement)) diagram.zoomTo(partOf(found));
});
document.addEventListener("pointerover", ({ target }) => {
  const card = /** @type {Element} */ (target).closest("[data-highlight]");
  diagram.mark("hovered", card ? [`transition-${card.getAttribute("data-highlight")}`] : []);
});
document.addEventListener("click", ({ target, detail }) => {
  // After a click with the mouse, Space should play rather than press the button again.
  if (detail > 0) /** @type {Element} */ (target).closest("button")?.blur();
  if (!(target instanceof HTMLInputElement)) redraw();
});
document.addEventListener(
  "change",
  ({ target }) => /** @type {Element} */ (target).matches("[data-set]") || redraw(),
);
filter.addEventListener("input", () => {
  player.filter(filter.value);
  redraw();
});
scrubber.addEventListener("input", () => {
  player.seek(scrubber.valueAsNumber);
  redraw();
});
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

feed.follow();
