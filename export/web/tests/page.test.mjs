// The page in a browser, with the real export that KERASNMT_MODEL names.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { FAILING, model, OLD, sealed, withInfo } from "./models.mjs";
import { choose, onPage, server, session, settled, translated } from "./visit.mjs";

const SENTENCE = "Ein Hund läuft";
const MARKUP = "<img src=x>";

onPage("typing gives what translate-lines.mjs gives, a line for a line", async (page) => {
  const lines = `${SENTENCE}\n\n我爱中国\n`;
  const script = `${import.meta.dirname}/../translate-lines.mjs`;
  const expected = execFileSync("node", [script, process.env.KERASNMT_MODEL], { input: lines });
  assert.match(String(expected), /^.+\n\n.+\n$/);
  assert.notEqual(String(expected), lines);
  assert.equal(await translated(page, lines), String(expected));
});

for (const width of [360, 1100]) {
  onPage(
    `at ${width} pixels the page fits, and touching a word lights its sources`,
    async (page) => {
      const text = await translated(page, SENTENCE);
      const [sources, targets] = [1, 2].map((row) =>
        page.locator(`figure div:nth-of-type(${row}) button`),
      );
      assert.deepEqual(await sources.allTextContents(), SENTENCE.split(" "));
      assert.equal((await targets.allTextContents()).join(""), text.replaceAll(" ", ""));
      await page.locator("figure path[d]").first().waitFor({ state: "attached" });
      await targets.first().click();
      const lit = await sources.evaluateAll((words) =>
        words.map((one) => +one.style.getPropertyValue("--weight")),
      );
      const total = lit.reduce((sum, weight) => sum + weight);
      assert.ok(total > 0 && total < 1.001, `weights: ${lit}`);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    },
    { width },
  );
}

onPage(
  "a dropped file opens",
  async (page) => {
    const dataTransfer = await page.evaluateHandle(async () => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([await (await fetch("model.tflite")).blob()], "dropped.tflite"));
      return transfer;
    });
    await page.dispatchEvent("#opener", "drop", { dataTransfer });
    assert.notEqual(await translated(page, SENTENCE), "");
    assert.match(await page.textContent("#facts"), /^dropped\.tflite/);
  },
  { path: "" },
);

onPage(
  "markup in the text, the file's name or the model's info stays text",
  async (page) => {
    assert.equal(await choose(page, withInfo({ target: MARKUP }), MARKUP), "");
    assert.ok((await translated(page, `${MARKUP} ${SENTENCE}`)).length);
    assert.equal(await page.textContent("#target-language"), MARKUP);
    assert.match(await page.textContent("#facts"), /^<img src=x>/);
    assert.equal(await page.locator("img").count(), 0);
  },
  { path: "" },
);

onPage("each bad file gets a message, and the open model goes on working", async (page) => {
  const expected = await translated(page, SENTENCE);
  const cut = (length) => model.subarray(0, Math.floor(length));
  const unsigned = Buffer.from(
    OLD.toString("latin1").replaceAll("\0info\0", "\0misc\0"),
    "latin1",
  );
  for (const [bytes, message] of [
    [Buffer.alloc(0), /not a kerasnmt model/],
    [Buffer.from("de\ten\nHund\tdog\n"), /not a kerasnmt model/],
    [unsigned, /not a kerasnmt model/],
    [withInfo({ format: "other" }), /not a kerasnmt model/],
    [withInfo({ format_version: 2 }), /format version 2, and this page reads up to 1/],
    [withInfo({ source: null }), /damaged/],
    [withInfo({ placeholders: "x", span_pattern: "(" }), /damaged/],
    [sealed(model).fill(1, 5000, 5004), /checksum is wrong/],
    [cut(8), /cut short/],
    [cut(model.length / 2), /cut short/],
    [cut(model.length - 64), /cut short/],
  ]) {
    assert.match(await choose(page, bytes), message);
    await translated(page, "");
    assert.equal(await translated(page, SENTENCE), expected);
  }
});

onPage(
  "an address with no file gets a message, and a good one survives a reload",
  async (page) => {
    await page.fill("#address input", "missing.tflite");
    await page.press("#address input", "Enter");
    assert.match(await page.textContent("#error:not(:empty)"), /missing\.tflite.*404/);
    await page.fill("#address input", "model.tflite");
    assert.equal(await page.textContent("#error"), "");
    await page.press("#address input", "Enter");
    const expected = await translated(page, SENTENCE);
    await page.waitForFunction(() => location.search === "?model=model.tflite");
    await page.reload();
    assert.equal(await settled(page), expected);
  },
  { path: "" },
);

onPage("the model and its library run off the main thread", async (page) => {
  assert.notEqual(await translated(page, SENTENCE), "");
  const loaded = await page.evaluate(() => performance.getEntries().map(({ name }) => name));
  assert.ok(loaded.some((name) => name.endsWith("/page/editor.js")));
  assert.deepEqual(loaded.filter((name) => /\/lib\/|litert/.test(name)), []);
});

onPage(
  "a failed run shows an error and no translation",
  async (page) => {
    assert.equal(await choose(page, FAILING), "");
    assert.equal(await translated(page, SENTENCE), "");
    assert.match(await page.textContent("#notes"), /failed to run/);
  },
  { path: "" },
);

onPage(
  "a shared link shows its download, and says when that is cut",
  async (page) => {
    let cut;
    server.intercept = (request, response) => {
      if (request.url !== "/slow.tflite") return false;
      response.writeHead(200, { "Content-Length": 1e6, "Content-Type": "application/x-tflite" });
      response.write(Buffer.alloc(3e5));
      return (cut = () => response.destroy());
    };
    await page.goto(`${session.address}?model=slow.tflite`, { waitUntil: "commit" });
    await page.getByText("Opening slow.tflite… 0.3 MB").waitFor();
    assert.ok(await page.isHidden("#opener"));
    cut();
    assert.match(await page.textContent("#error:not(:empty)"), /broke off after 0.3 MB/);
    assert.equal(await page.inputValue("#address input"), "slow.tflite");
    assert.ok(await page.isVisible("#opener"));
  },
  { path: null },
);

for (const [folder, place, message] of [
  ["/page/editor.js", "#stalled", /scripts have not loaded/],
  ["/page/worker.js", "#error", /worker failed/],
  ["/lib/", "#error", /files did not load/],
  ["/node_modules/", "#error", /files did not load/],
]) {
  onPage(
    `without ${folder} the page says what is wrong`,
    async (page) => {
      server.intercept = ({ url }, response) => url.startsWith(folder) && response.writeHead(404).end();
      await page.goto(`${session.address}?model=model.tflite`);
      await page.locator(place).waitFor();
      assert.match(await page.textContent(place), message);
      assert.ok(await page.isHidden("#workspace"));
    },
    { path: null },
  );
}

onPage(
  "a model on another origin opens if its server allows that",
  async (page, t) => {
    const other = createServer(({ url }, response) => {
      if (url === "/open.tflite") response.setHeader("Access-Control-Allow-Origin", "*");
      response.end(model);
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    t.after(() => other.close().closeAllConnections());
    const link = `${session.address}?model=http://127.0.0.1:${other.address().port}`;
    await page.goto(`${link}/closed.tflite`);
    assert.match(await page.textContent("#error:not(:empty)"), /CORS/);
    await page.goto(`${link}/open.tflite`);
    assert.notEqual(await translated(page, SENTENCE), "");
  },
  { path: null },
);

onPage(
  "the page of `kerasnmt serve` asks for the key, and translates as the API does",
  async (page, t) => {
    if (!process.env.PYTHON) return t.skip("PYTHON does not name a Python with kerasnmt[serve]");
    const options = [process.env.KERASNMT_MODEL, "--port", "0", "--api-key", "sesam"];
    const python = spawn(process.env.PYTHON, ["-m", "kerasnmt", "serve", ...options]);
    t.after(() => python.kill());
    let line = "";
    for await (line of createInterface(python.stderr)) if (line.startsWith("Listening")) break;
    assert.match(line, /^Listening/);
    const address = line.split(" ").at(-1);

    await page.goto(address);
    await page.fill("#key", "wrong");
    await page.press("#key", "Enter");
    assert.match(await page.textContent("#error:not(:empty)"), /Invalid API key/);
    await page.fill("#key", "sesam");
    await page.press("#key", "Enter");
    const q = `${SENTENCE}. Zwei Männer\n\n• Ein <b>Hund</b> hat 3 Bälle`;
    const body = new URLSearchParams({ q, source: "auto", target: "", api_key: "sesam" });
    body.set("target", await page.getAttribute("#target[lang]", "lang"));
    const answer = await (await fetch(`${address}/translate`, { method: "POST", body })).json();
    assert.equal(await translated(page, q), answer.translatedText);
    await page.locator("figure path[d]").first().waitFor({ state: "attached" });
  },
  { path: null },
);

onPage(
  "given no model, the page opens the sample",
  async (page) => {
    assert.equal(await translated(page, "The dog is black."), "Le chien est noir.");
    assert.equal(new URL(page.url()).search, "");
  },
  { path: "", hasSample: true },
);
