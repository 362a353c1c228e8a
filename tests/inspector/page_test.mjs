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
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { Browser, findChromium } from "./browser.mjs";

/** @import {ChildProcess} from "node:child_process" */

const chromium = findChromium();
if (!chromium) {
  console.log("Chromium is not installed");
  process.exit(77);
}

const strata = process.env.STRATA_CLI ?? "strata";
const folder = mkdtempSync(join(tmpdir(), "strata-"));
const browser = new Browser(chromium, join(folder, "profile"));
const fighter = readFileSync(new URL("fighter.scxml", import.meta.url), "utf8");
const lit = "#diagram .leaf.active .name";
/** @type {ChildProcess[]} */
const servers = [];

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
  await browser.open((await serve(file)).href);
}

/** @param {string} event */
const send = (event) => browser.click(`[data-send="${event}"] button`);

/** @param {string} name */
async function clickState(name) {
  await browser.expect("#diagram .name", new RegExp(name));
  const id = await browser.run(
    (text) =>
      [...document.querySelectorAll("#diagram .name")]
        .find((one) => one.textContent === text)
        ?.closest("g")?.id,
    name,
  );
  await browser.click(`#${id} .name`);
}

describe("the inspector", () => {
  before(() => browser.attach());
  afterEach(async () => {
    await browser.open("about:blank");
    const stopped = servers
      .splice(0)
      .filter((server) => server.kill())
      .map((server) => once(server, "exit"));
    await Promise.all(stopped);
    assert.deepEqual(browser.errors.splice(0), []);
  });
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  it("simulates a chart, and says what stops each transition", async () => {
    await inspect(write("fighter.scxml", fighter));
    await browser.expect(lit, "Idle|Tall");

    await browser.click('[data-set="on_floor"]');
    await send("jump");
    await browser.expect("#why .stopped", /Idle → JumpGuard false.*on_floor was false/);
    await browser.expect("#why .idle", /Dead was not active when jump arrived/);

    await send("dash");
    await browser.expect(lit, "Dash|Tall");
    await browser.expect("#diagram .transition.taken", /dash/);
    await browser.type('[name="damage"]', "1");
    await browser.expect("#why .stopped", /The deeper state Dash took it/);
    await browser.type("#step-length", "320ms");
    await browser.expect("#timers", "cooldown Idle → Dash180 ms");
    await send("dash");
    await browser.expect("#why .stopped", /180 ms left of its cooldown of 500ms/);

    await browser.type("#other-event input", "attack");
    await send("crouch");
    await browser.expect("#why .stopped", /The earlier region Body consumed the event/);
    await clickState("Attack");
    await browser.expect(
      "#why",
      /Why still in Attack\?.*recover has not arrived since Attack was entered/,
    );
    await send("recover");
    await browser.expect("#why", /can_stand\(\) was false/);
    await browser.click('[data-set="can_stand()"]');
    await send("recover");
    await browser.expect("#why h3", "Why not in Attack?");

    await send("die");
    await browser.click('[data-event="die"]');
    await browser.expect("#why .stopped", /Tall → LowConflict.*Idle → Dead comes first/);
    await browser.expect("#remembered", "ResumeIdle");
    await browser.type('[data-set="hp"]', "1.5");
    await browser.expect("#problem", /'hp' is an int/);
  });

  it("reloads a chart that is saved, and marks the validator's findings", async () => {
    await inspect(write("fighter.scxml", fighter));
    await send("attack");
    await browser.expect(lit, "Attack|Tall");

    write("fighter.scxml", fighter.replace('target="Jump"', 'target="Jmup"'));
    await browser.expect("#problem", /fighter.scxml:22:.*no state 'Jmup'/);
    const invariant = `<game:invariant cond="!(In('Jump') and In('Low'))"/>`;
    write("fighter.scxml", fighter.replace("</scxml>", `<state id="Lost"/>${invariant}</scxml>`));
    await browser.expect("#diagram .state:has(.badge) .name", "Lost");
    await browser.expect("#problem", "");
    await browser.expect(lit, "Attack|Tall");

    await browser.click("#findings .error [data-reproduce]");
    await browser.expect(lit, "Jump|Low");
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
    await browser.expect("#lane-names div", "Chart|Body|Stance");
    await browser.expect(
      ".entry b",
      "(start)|jump|after 300ms|crouch|hit damage=2|dash|after 200ms",
    );

    await browser.press("Home", "ArrowRight", "ArrowRight");
    await browser.expect(lit, "Jump|Tall");
    await browser.expect("#variables", "on_floortruehp3");
    await browser.click("#lanes", -150);
    await browser.expect(lit, "Dash|Low");
    await browser.expect("#variables", "on_floortruehp1");

    await browser.type("#filter", "crouch jump");
    await browser.expect(".entry b", "jump|crouch");
    await browser.press("ArrowLeft");
    await browser.expect("#why h3", /^crouch/);

    await clickState("Dash");
    await browser.press("b", " ");
    await browser.expect("#mode", "Paused on entry to Dash");

    await browser.press("e");
    await browser.expect("#scenario", /send dash\nactive Dash Low\nexpect hp === 1\n$/);
    const [scenario] = await browser.texts("#scenario");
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
    await browser.expect(".entry b", "(start)|jump|(restore)|attack|(reload)|(change)|attack");
    await browser.expect(lit, "Swing|Tall");
    await browser.click(".entry:nth-child(4)");
    await browser.expect(lit, "Attack|Tall");
    await browser.press("ArrowLeft");
    await browser.expect("#clock", "1.000 s");
    await browser.press("ArrowLeft");
    await browser.expect(lit, "Jump|Tall");
  });

  it("pans and zooms the diagram", async () => {
    await inspect(write("fighter.scxml", fighter));
    const start = await browser.locate("#diagram .leaf.active");
    await browser.click("#diagram", 90);
    assert.equal(Math.round((await browser.locate("#diagram .leaf.active")).x - start.x), 90);
    const width = () =>
      browser.run(
        () => document.querySelector("#diagram .leaf")?.getBoundingClientRect().width ?? 0,
      );
    const small = await width();
    await browser.press("+");
    assert.ok((await width()) > small * 1.3);
    await browser.press("f");
    assert.deepEqual(await browser.locate("#diagram .leaf.active"), start);
  });

  it("follows a file as it grows, is cut off, is damaged and is written anew", async () => {
    const text = record(fighter, ["send attack", "send hit damage=1", "send jump"]);
    const cut = text.indexOf('"event":"hit"');
    await inspect(write("live.jsonl", ""));
    await browser.expect("body.empty #name", "live.jsonl");
    appendFileSync(join(folder, "live.jsonl"), text.slice(0, cut));
    await browser.expect(lit, "Attack|Tall");
    appendFileSync(join(folder, "live.jsonl"), `${text.slice(cut)}rubbish\n`);
    await browser.expect(lit, "Jump|Tall");
    await browser.expect("#problem", /live.jsonl:\d+: error: this line is not a JSON object/);
    write("live.jsonl", record(fighter, ["send crouch"]));
    await browser.expect(lit, "Idle|Low");
    await browser.expect("#problem", "");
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
    await browser.expect(lit, markup);
    await browser.expect("#variables .value", `"${markup}"`);
    await browser.expect("#why h3", /^<img/);
    await browser.press("ArrowLeft");
    await browser.expect("#why .log", `</p><script>: "${markup}"`);
    await browser.expect("#why .reading", `note was "${markup}"`);
    assert.deepEqual(await browser.texts("body script, img:not([alt]), #diagram image"), []);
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
    await browser.expect("#count", "100,000 transitions");
    await browser.expect(lit, new RegExp(`^R0S${events % states}\\|`));
    assert.equal((await browser.texts("#diagram .state")).length, 201);
    assert.ok((await browser.texts(".entry")).length < 50, "only the rows in view exist");

    await browser.press("ArrowLeft", "ArrowLeft");
    await browser.expect(lit, new RegExp(`R9S${(events - 1) % states}$`));
    await browser.click("#scrubber");
    await browser.expect(".entry[aria-current] .time", /^(79|80)\.\d+ s/);
    const sent = Math.round(parseFloat((await browser.texts("#clock"))[0]) / 0.016) + 1;
    await browser.expect(lit, new RegExp(`^R0S${sent % states}\\|`));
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
