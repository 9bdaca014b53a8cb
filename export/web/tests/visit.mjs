// What the browser tests share: a page for each test, and a server whose model the test controls.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { SHORT_RUN, start } from "../chromium.mjs";
import { model, withInfo } from "./models.mjs";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const INFO = JSON.parse(read("../../../tests/fixtures/v1/saved_model/assets.extra/kerasnmt.json"));

/** Stands in for `kerasnmt serve`. Its models write words backwards, doubt "Zebra" and miss "nicht". */
export const server = {};
export const CARD = {
  description: "For <b>everyday</b> text",
  license: "CC BY 4.0",
  credits: ["Tatoeba’s contributors", "<img src=x>"],
  scores: { "everyday BLEU": 39.5, flores: { chrF: 48 } },
};
export const backwards = (text) => text.replace(/\p{L}+/gu, (word) => [...word].reverse().join(""));

function hypothesis(sentence) {
  const words = sentence.match(/ ?[^ ]+/g);
  let end = 0;
  const ends = words.map((word) => (end += Buffer.byteLength(word)));
  const pieceConfidences = words.map((word) => (word.includes("Zebra") ? 0.2 : 0.9));
  const weights = words.map((_, row) => words.map((_, at) => +(at === row)));
  return {
    ...{ text: backwards(sentence.replace("Klammer", "Klamme(")), score: -1, status: 0 },
    ...{ confidence: Math.min(...pieceConfidences), pieceConfidences },
    missing: words.map((word) => +word.includes("nicht")),
    alignment: { weights, sourceEnds: ends, targetEnds: ends },
  };
}

async function answer(route, { sentence, candidates }) {
  if (route === "/engine/models") {
    const info = { ...INFO, doubtful_sentence: 0.5, doubtful_piece: 0.5, comfortable_bytes: 200 };
    const back = { source: "en", target: "de", card: CARD };
    return [{ target: "en" }, { target: "zh", n_best: 3 }, back].map((own) => ({
      name: `into-${own.target}`,
      info: JSON.stringify({ ...info, ...own }),
    }));
  }
  server.asked.push(sentence);
  await server.before(sentence);
  const best = hypothesis(sentence);
  const other = (text, at) => ({ text, score: -2 - at, status: 0, alignment: null });
  return candidates ? [best, ...["史密斯", "斯密斯"].map(other)] : [best];
}

/** Hold back the model from the first sentence that matches, until the result is called. */
export function hold(pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  server.before = (sentence) => pattern.test(sentence) && released;
  return release;
}

async function routes(request, response, files) {
  if (request.url === "/blank") {
    return response.setHeader("Content-Type", "text/html").end('<link rel="icon" href="data:,">');
  }
  if (server.intercept(request, response)) return;
  if (request.url.startsWith("/sample/")) {
    const [, name, source, target] = request.url.match(/((\w+)-(\w+))\.tflite$/);
    if (server.samples.includes(name)) response.end(withInfo({ source, target }));
    else response.writeHead(404).end();
  } else if (request.url.startsWith("/served")) {
    response.setHeader("Content-Type", "text/html");
    response.end(read("../index.html").replace("<body>", "<body data-served>"));
  } else if (request.url.startsWith("/engine/")) {
    const fields = await json(request);
    if (server.key && fields.api_key !== server.key) {
      response.writeHead(403).end(JSON.stringify({ error: "Invalid API key" }));
    } else response.end(JSON.stringify(await answer(request.url, fields)));
  } else files();
}

export let session;
let tab; // a new one costs more than most tests do, so it is kept until a test fails
let faults;
before(async () => (session = await start(model, routes, SHORT_RUN)));
after(() => session.stop());

async function newTab() {
  const page = await session.browser.newPage();
  page.setDefaultTimeout(120_000);
  const isLocal = (url) => /^(data:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(url);
  // Firefox reports a fetch that CORS refused even when the page has caught it.
  page.on("pageerror", ({ message }) => /Same Origin Policy/.test(message) || faults.push(message));
  page.on("request", (sent) => isLocal(sent.url()) || faults.push(sent.url()));
  // The page's timers of several seconds run out at once when a test calls `passTime`.
  await page.addInitScript(() => {
    const [set, clear, long] = [setTimeout, clearTimeout, new Map()];
    window.setTimeout = (action, ms) => {
      const id = set(() => (long.delete(id), action()), ms);
      if (ms >= 2000) long.set(id, action);
      return id;
    };
    window.clearTimeout = (id) => (long.delete(id), clear(id));
    window.passTime = () => [...long].map(([id, action]) => (clearTimeout(id), action())).length;
  });
  return page;
}

export const passTime = (page) => page.waitForFunction(() => passTime());

/** A test on a newly loaded page, which fails on any uncaught error or request to another host. */
export function onPage(name, check, options = {}) {
  const { path = "?model=model.tflite", width = 1100, samples = [] } = options;
  test(name, { timeout: 300_000 }, async (t) => {
    const page = tab ?? (await newTab());
    [tab, faults] = [undefined, []];
    t.after(() => tab ?? page.close());
    Object.assign(server, { asked: [], before() {}, intercept: () => false, samples, key: "" });
    await page.setViewportSize({ width, height: 800 });
    if (path !== null) await page.goto(session.address + path);
    await check(page, t);
    await page.goto(`${session.address}blank`); // which ends its requests
    assert.deepEqual(faults, []);
    tab = page;
  });
}

export async function settled(page) {
  await page.locator("#target[aria-busy=false]").waitFor({ state: "attached" });
  return page.textContent("#target");
}

/** Replace the text in one step, as a paste does. Playwright's `fill` types it a line at a time. */
export async function paste(page, text) {
  await page.locator("#source").waitFor();
  await page.locator("#source").evaluate((source, text) => {
    source.focus();
    source.value = text;
    source.dispatchEvent(new Event("input", { bubbles: true }));
  }, text);
}

export async function translated(page, text) {
  await paste(page, text);
  return settled(page);
}

export async function choose(page, buffer, name = "chosen.tflite") {
  await page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
  await page.locator("#progress:empty").waitFor({ state: "attached" });
  return page.textContent("#error");
}
