// `strata inspect` from end to end: the program that STRATA_CLI names, and its page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";

/** @import {ChildProcess} from "node:child_process" */
/** @import {Browser, BrowserType, Page} from "playwright-core" */

/**
 * @param {string} reason
 * @returns {never}
 */
function skip(reason) {
  console.log(reason);
  process.exit(77);
}

const executablePath =
  process.env.STRATA_CHROMIUM ||
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((bin) => join(bin, name)))
    .find(existsSync) ||
  skip("Chromium is not installed");
const packages = new URL("../../tools/inspector/node_modules/", import.meta.url);
if (!existsSync(new URL("playwright-core/package.json", packages)))
  skip("playwright-core is not installed; tools/inspector/install gets it from npm");
/** @type {BrowserType} */
const chromium = createRequire(packages)("playwright-core").chromium;

const strata = process.env.STRATA_CLI ?? "strata";
const folder = mkdtempSync(join(tmpdir(), "strata-"));
const fighter = readFileSync(new URL("fighter.scxml", import.meta.url), "utf8");
const lit = "#diagram .leaf.active .name";
/** @type {ChildProcess[]} */
const servers = [];
/** @type {string[]} Uncaught exceptions, and what the Content-Security-Policy blocked. */
const errors = [];
/** @type {Browser} */
let browser;
/** @type {Page} */
let page;

/**
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/** @param {string} body */
const scxml = (body) =>
  `<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:game="urn:strata:game" version="1.0">${body}</scxml>`;

/**
 * Runs a scenario, and returns its recording.
 * @param {string} chart
 * @param {string[]} lines
 */
function record(chart, lines) {
  const words = ["run", write("fighter.scxml", chart), "--record", "recorded.jsonl"];
  execFileSync(strata, words, {
    cwd: folder,
    input: lines.join("\n"),
    stdio: ["pipe", "ignore", "inherit"],
  });
  return readFileSync(join(folder, "recorded.jsonl"), "utf8");
}

/**
 * Starts the inspector, and returns its address.
 * @param {string} file
 */
async function serve(file) {
  const server = spawn(strata, ["inspect", file], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  servers.push(server);
  const [output] = await once(server.stdout, "data");
  return new URL(`${output}`.trim());
}

/** @param {string} file */
async function inspect(file) {
  await page.goto((await serve(file)).href);
}

/** @param {string} event */
const send = (event) => page.locator(`[data-send="${event}"] button`).first().click();

/** @param {string} name */
const clickState = (name) =>
  page.locator("#diagram .name").getByText(name, { exact: true }).click();

/**
 * @param {string} selector
 * @param {string} text
 */
async function enter(selector, text) {
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
}

/**
 * Waits for an element whose text matches.
 * @param {string} selector
 * @param {RegExp} hasText
 */
const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * Waits until these are the texts of all the elements, with "|" between them.
 * @param {string} selector
 * @param {string} texts
 */
const reads = (selector, texts) =>
  page.waitForFunction(
    ([selector, texts]) =>
      [...document.querySelectorAll(selector)].map((one) => one.textContent).join("|") === texts,
    [selector, texts],
  );

/**
 * Drags from the middle of an element, `dx` pixels to the right.
 * @param {string} selector
 * @param {number} dx
 */
async function drag(selector, dx) {
  const { x, y, width, height } = await boxOf(selector);
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + dx, y + height / 2);
  await page.mouse.up();
}

/** @param {string} selector */
const boxOf = async (selector) =>
  (await page.locator(selector).first().boundingBox()) ?? assert.fail(`${selector} is hidden`);

describe("the inspector", () => {
  before(async () => {
    browser = await chromium.launch({
      executablePath,
      args: ["--disable-gpu", "--disable-quic"],
      chromiumSandbox: process.getuid?.() !== 0,
    });
  });
  beforeEach(async () => {
    page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => errors.push(`${error.stack}`));
    page.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) errors.push(message.text());
    });
  });
  afterEach(async () => {
    await page.close();
    const stopped = servers
      .splice(0)
      .filter((server) => server.kill())
      .map((server) => once(server, "exit"));
    await Promise.all(stopped);
    assert.deepEqual(errors.splice(0), []);
  });
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  it("simulates a chart, and says what stops each transition", async () => {
    await inspect(write("fighter.scxml", fighter));
    await reads(lit, "Idle|Tall");

    await page.locator('[data-set="on_floor"]').click();
    await send("jump");
    await shows("#why .stopped", /Idle → JumpGuard false.*on_floor was false/);
    await shows("#why .idle", /Dead was not active when jump arrived/);

    await send("dash");
    await reads(lit, "Dash|Tall");
    await shows("#diagram .transition.taken", /dash/);
    await enter('[name="damage"]', "1");
    await shows("#why .stopped", /The deeper state Dash took it/);
    await enter("#step-length", "320ms");
    await reads("#timers", "cooldown Idle → Dash180 ms");
    await send("dash");
    await shows("#why .stopped", /180 ms left of its cooldown of 500ms/);

    await enter("#other-event input", "attack");
    await send("crouch");
    await shows("#why .stopped", /The earlier region Body consumed the event/);
    await clickState("Attack");
    await shows("#why", /Why still in Attack\?.*recover has not arrived since Attack was entered/);
    await send("recover");
    await shows("#why", /can_stand\(\) was false/);
    await page.locator('[data-set="can_stand()"]').click();
    await send("recover");
    await reads("#why h3", "Why not in Attack?");

    await send("die");
    await page.locator('[data-event="die"]').click();
    await shows("#why .stopped", /Tall → LowConflict.*Idle → Dead comes first/);
    await reads("#remembered", "ResumeIdle");
    await enter('[data-set="hp"]', "1.5");
    await shows("#problem", /'hp' is an int/);
  });

  it("reloads a chart that is saved, and marks the validator's findings", async () => {
    await inspect(write("fighter.scxml", fighter));
    await send("attack");
    await reads(lit, "Attack|Tall");

    write("fighter.scxml", fighter.replace('target="Jump"', 'target="Jmup"'));
    await shows("#problem", /fighter.scxml:22:.*no state 'Jmup'/);
    const invariant = `<game:invariant cond="!(In('Jump') and In('Low'))"/>`;
    write("fighter.scxml", fighter.replace("</scxml>", `<state id="Lost"/>${invariant}</scxml>`));
    await reads("#diagram .state:has(.badge) .name", "Lost");
    await reads("#problem", "");
    await reads(lit, "Attack|Tall");

    await page.locator("#findings .error [data-reproduce]").click();
    await reads(lit, "Jump|Low");
  });

  it("steps, scrubs, filters, pauses on entry, and exports a test", async () => {
    const lines = [
      "send jump",
      "step 400ms",
      "send crouch",
      "send hit damage=2",
      "send dash",
      "step 1s",
    ];
    await inspect(write("run.jsonl", record(fighter, lines)));
    await reads("#lane-names div", "Chart|Body|Stance");
    await reads(".entry b", "(start)|jump|after 300ms|crouch|hit damage=2|dash|after 200ms");

    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await reads(lit, "Jump|Tall");
    await reads("#variables", "on_floortruehp3");
    await drag("#lanes", -150);
    await reads(lit, "Dash|Low");
    await reads("#variables", "on_floortruehp1");

    await enter("#filter", "crouch jump");
    await reads(".entry b", "jump|crouch");
    await page.keyboard.press("ArrowLeft");
    await shows("#why h3", /^crouch/);

    await clickState("Dash");
    await page.keyboard.press("b");
    await page.keyboard.press(" ");
    await reads("#mode", "Paused on entry to Dash");

    await page.keyboard.press("e");
    await shows("#scenario", /send dash\nactive Dash Low\nexpect hp === 1\n$/);
    const scenario = await page.locator("#scenario").innerText();
    const test = () =>
      spawnSync(strata, ["test", write("bug.scenario", scenario)], { cwd: folder }).status;
    assert.equal(test(), 0);
    write("fighter.scxml", fighter.replace('"300ms"', '"900ms"'));
    assert.equal(test(), 1);
  });

  it("follows a recording through a load and a reload", async () => {
    write("edited.scxml", fighter.replaceAll("Attack", "Swing"));
    const lines = [
      "step 1s",
      "save slot.json",
      "send jump",
      "step 100ms",
      "load slot.json",
      "send attack",
      "reload edited.scxml",
      "send attack",
    ];
    await inspect(write("run.jsonl", record(fighter, lines)));
    await reads(".entry b", "(start)|jump|(restore)|attack|(reload)|(change)|attack");
    await reads(lit, "Swing|Tall");
    await page.locator(".entry:nth-child(4)").click();
    await reads(lit, "Attack|Tall");
    await page.keyboard.press("ArrowLeft");
    await reads("#clock", "1.000 s");
    await page.keyboard.press("ArrowLeft");
    await reads(lit, "Jump|Tall");
  });

  it("pans and zooms the diagram", async () => {
    await inspect(write("fighter.scxml", fighter));
    const leaf = "#diagram .leaf.active";
    const start = await boxOf(leaf);
    await drag("#diagram", 90);
    assert.equal(Math.round((await boxOf(leaf)).x - start.x), 90);
    await page.keyboard.press("+");
    assert.ok((await boxOf(leaf)).width > start.width * 1.3);
    await page.keyboard.press("f");
    assert.deepEqual(await boxOf(leaf), start);
  });

  it("follows a file as it grows, is cut off, is damaged and is written anew", async () => {
    const text = record(fighter, ["send attack", "send hit damage=1", "send jump"]);
    const cut = text.indexOf('"event":"hit"');
    await inspect(write("live.jsonl", ""));
    await reads("body.empty #name", "live.jsonl");
    appendFileSync(join(folder, "live.jsonl"), text.slice(0, cut));
    await reads(lit, "Attack|Tall");
    appendFileSync(join(folder, "live.jsonl"), `${text.slice(cut)}rubbish\n`);
    await reads(lit, "Jump|Tall");
    await shows("#problem", /live.jsonl:\d+: error: this line is not a JSON object/);
    write("live.jsonl", record(fighter, ["send crouch"]));
    await reads(lit, "Idle|Low");
    await reads("#problem", "");
  });

  it("finds the listeners of events that the chart does not mention, as they come", async () => {
    const chart = scxml(`
      <state id="A"><transition event="hit" cond="false" target="B"/></state>
      <state id="B"><transition event="*" target="A"/></state>`);
    await inspect(write("open.scxml", chart));
    await enter("#other-event input", "hit.head");
    await reads("#why .card header", "A → BGuard false|B → ANot active");
    await enter("#other-event input", "hitch");
    await reads("#why .card header", "B → ANot active");
    await clickState("A");
    await reads("#why .card header", "A → BGuard false");
  });

  it("shows markup in ids, events, values and logs as text", async () => {
    const markup = "<img/src=x/onerror=alert(1)>";
    const escaped = markup.replace("<", "&lt;");
    const chart = scxml(`
      <datamodel><data id="note" expr="'${escaped}'"/></datamodel>
      <state id="A"><transition event="go" cond="note != ''" target="${escaped}"/></state>
      <state id="${escaped}"><onentry><log label="&lt;/p>&lt;script>" expr="note"/></onentry></state>`);
    await inspect(
      write("markup.jsonl", record(chart, [`send go text="${markup}"`, `send "${markup}"`])),
    );
    await reads(lit, markup);
    await reads("#variables .value", `"${markup}"`);
    await shows("#why h3", /^<img/);
    await page.keyboard.press("ArrowLeft");
    await reads("#why .log", `</p><script>: "${markup}"`);
    await reads("#why .reading", `note was "${markup}"`);
    assert.equal(await page.locator("body script, img:not([alt]), #diagram image").count(), 0);
  });

  it("opens 100,000 transitions of a 200-state chart, and reaches any of them", async () => {
    const [regions, states, events] = [10, 19, 10_000];
    const ring = (/** @type {number} */ r) =>
      Array.from(
        { length: states },
        (_, s) =>
          `<state id="R${r}S${s}"><transition event="next" target="R${r}S${(s + 1) % states}"/></state>`,
      );
    const rings = Array.from(
      { length: regions },
      (_, r) => `<state id="R${r}">${ring(r).join("")}</state>`,
    );
    const chart = scxml(`<parallel id="All">${rings.join("")}</parallel>`);
    await inspect(write("long.jsonl", record(chart, Array(events).fill("send next\nstep 16ms"))));
    await reads("#count", "100,000 transitions");
    await shows(lit, new RegExp(`^R0S${events % states}$`));
    assert.equal(await page.locator("#diagram .state").count(), 201);
    assert.ok((await page.locator(".entry").count()) < 50, "only the rows in view exist");

    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await shows(lit, new RegExp(`R9S${(events - 1) % states}$`));
    await page.locator("#scrubber").click();
    await shows(".entry[aria-current] .time", /^(79|80)\.\d+ s/);
    const sent = Math.round(parseFloat(await page.locator("#clock").innerText()) / 0.016) + 1;
    await shows(lit, new RegExp(`^R0S${sent % states}$`));
  });

  it("answers only its own page, and lets no request name a file", async () => {
    const address = await serve(write("fighter.scxml", fighter));
    /** @type {(path: string, headers?: Record<string, string>, body?: string) => Promise<import("node:http").IncomingMessage>} */
    const ask = async (path, headers = {}, body) => {
      const sent = request({
        host: address.hostname,
        port: address.port,
        path,
        headers,
        method: body ? "POST" : "GET",
      });
      return (await once(sent.end(body), "response"))[0].resume();
    };
    assert.equal(address.hostname, "127.0.0.1");
    assert.match(`${(await ask("/")).headers["content-security-policy"]}`, /default-src 'none'/);
    assert.equal((await ask("/api/status", { Host: `localhost:${address.port}` })).statusCode, 200);
    assert.equal(
      (await ask("/api/status", { Host: `localhost.example:${address.port}` })).statusCode,
      403,
    );
    assert.equal((await ask("/api/status", { "Sec-Fetch-Site": "cross-site" })).statusCode, 403);
    assert.equal(
      (await ask("/api/command", { Origin: address.origin }, "send jump")).statusCode,
      200,
    );
    for (const Origin of ["null", "http://other.example"]) {
      assert.equal((await ask("/api/command", { Origin }, "send jump")).statusCode, 403);
    }
    for (const path of ["/fighter.scxml", "/../fighter.scxml", join(folder, "fighter.scxml")]) {
      assert.equal((await ask(path)).statusCode, 404);
    }
    for (const line of [
      "save x.json",
      "load x.json",
      "reload fighter.scxml",
      "step 0s\nsave x.json",
    ]) {
      assert.equal((await ask("/api/command", {}, line)).statusCode, 422);
    }
    assert.ok(!existsSync(join(folder, "x.json")));

    const second = spawnSync(strata, ["inspect", "fighter.scxml", "--port", address.port], {
      cwd: folder,
    });
    assert.equal(second.status, 2);
    assert.match(`${second.stderr}`, /cannot listen on port/);
  });

  it("refuses a file that it cannot show, with the cause", () => {
    /** @type {[string, number, RegExp][]} */
    const cases = [
      ["absent.jsonl", 2, /unreadable-file/],
      [write("save.json", '{"format":"other"}\n'), 2, /not a Strata recording/],
      [write("broken.scxml", scxml('<state id="A" initial="B"/>')), 1, /broken.scxml:1:\d+: error/],
    ];
    for (const [file, status, cause] of cases) {
      const result = spawnSync(strata, ["inspect", file], { cwd: folder });
      assert.equal(result.status, status);
      assert.match(`${result.stderr}`, cause);
    }
  });
});
