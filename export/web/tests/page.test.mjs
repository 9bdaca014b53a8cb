// The page in a browser, with the real export that KERASNMT_MODEL names.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { FAILING, model, OLD, sealed, withInfo } from "./models.mjs";
import { choose, onPage, passTime, server, session, settled, translated } from "./visit.mjs";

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

onPage("a bad file gets a message, and the open model goes on working", async (page) => {
  const expected = await translated(page, SENTENCE);
  for (const [bytes, message] of [
    [Buffer.alloc(0), /not a kerasnmt model/],
    [sealed(model).fill(1, 5000, 5004), /checksum is wrong/],
    [OLD.subarray(0, OLD.length >> 1), /cut short/],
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
  "a shared link shows its download, and says when that hangs or is cut",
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
    await passTime(page);
    await page.locator("#error").getByText(/slow.tflite has made no progress/).waitFor();
    cut();
    await page.locator("#error").getByText(/broke off after 0.3 MB/).waitFor();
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

const menu = (page) => page.locator("#direction option").allTextContents();
const opened = (page, name) => page.locator("#facts").getByText(name).waitFor();

onPage(
  "the first sample opens, the others are a choice away, and Chinese swaps direction",
  async (page) => {
    await opened(page, "en-fr.tflite");
    assert.equal(new URL(page.url()).search, "");
    const names = ["English to French", "Chinese to English", "English to Chinese"];
    assert.deepEqual(await menu(page), names);
    assert.ok(await page.isHidden("#swap"));

    await page.selectOption("#direction", "zh-en");
    await opened(page, "zh-en.tflite");
    const text = await translated(page, SENTENCE);
    await page.click("#swap");
    await opened(page, "en-zh.tflite");
    assert.equal(await page.inputValue("#source"), text);
    await page.reload();
    await opened(page, "en-zh.tflite");
    await page.locator("#swap").waitFor();
    assert.equal(await page.inputValue("#direction"), "en-zh");
    assert.equal(await page.inputValue("#source"), text);
  },
  { path: "", samples: ["en-fr", "zh-en", "en-zh"] },
);

onPage(
  "a chosen file leaves the way to the sample open, and a reload asks for it again",
  async (page) => {
    assert.equal(await choose(page, model), "");
    await translated(page, SENTENCE);
    await page.waitForFunction(() => document.querySelectorAll("#direction option").length === 2);
    assert.deepEqual(await menu(page), ["English to French", "chosen.tflite"]);
    await page.selectOption("#direction", "en-fr");
    await opened(page, "en-fr.tflite");
    await page.selectOption("#direction", "own");
    await opened(page, "chosen.tflite");

    await page.reload();
    await page.locator("#direction").waitFor();
    assert.match(await page.textContent("#error"), /Choose chosen.tflite again/);
    assert.equal(await page.textContent("#progress"), "");
    assert.ok((await page.isVisible("#opener")) && (await page.isHidden("#workspace")));
    assert.equal(await page.inputValue("#source"), SENTENCE);
  },
  { path: "", samples: ["en-fr"] },
);

onPage(
  "if a sample fails to open, the menu goes back to the model in use",
  async (page) => {
    await opened(page, "zh-en.tflite");
    server.samples = [];
    await page.selectOption("#direction", "en-zh");
    assert.match(await page.textContent("#error:not(:empty)"), /en-zh.*404/);
    assert.equal(await page.inputValue("#direction"), "zh-en");
  },
  { path: "", samples: ["zh-en", "en-zh"] },
);
