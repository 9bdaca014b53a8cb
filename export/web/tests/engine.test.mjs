// lib/engine.js on the real runtime, in the browser.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { start } from "../chromium.mjs";
import { isDamaged } from "../lib/checksum.js";
import { FAILING, model, OLD, sealed } from "./models.mjs";

const SENTENCE = "Ein Hund läuft";

let session, page;
before(async () => {
  session = await start(model);
  page = await session.browser.newPage();
  await page.goto(session.address);
  await page.evaluate(async () => {
    globalThis.Engine = (await import("./lib/engine.js")).Engine;
    globalThis.bytesOf = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  });
});
after(() => session.stop());

/** Open a file, and give its `info` with what a method returns or throws. */
function call(file, method, sentence) {
  return page.evaluate(
    async ([base64, method, sentence]) => {
      const engine = await Engine.open(bytesOf(base64));
      const found = await engine[method](sentence).catch((error) => ({ thrown: error.message }));
      engine.close();
      return { info: engine.info, found };
    },
    [file.toString("base64"), method, sentence],
  );
}

test("each of 100 random holes of 4 KB is refused at opening", async () => {
  const messages = await page.evaluate(async (base64) => {
    const whole = bytesOf(base64);
    const messages = [];
    for (let seed = 1; messages.length < 100; ) {
      seed = (seed * 48271) % 2147483647;
      const at = seed % (whole.length - 4096);
      if (!whole.subarray(at, at + 4096).some(Boolean)) continue; // zeros already
      const opening = Engine.open(whole.slice().fill(0, at, at + 4096));
      messages.push(await opening.then(String, (error) => error.message));
    }
    return messages;
  }, sealed(model).toString("base64"));
  for (const message of messages) assert.match(message, /checksum is wrong/);
});

test("the checksum is zlib's at every length, and covers every byte but the marker", () => {
  for (let extra = 0; extra < 9; extra++) {
    const file = sealed(OLD.subarray(0, 64 + extra));
    assert.equal(isDamaged(file), false);
    assert.equal(isDamaged(Buffer.concat([file, Buffer.from("appended")])), false);
    for (let at = 0; at < file.length; at++) {
      const flipped = Buffer.from(file).fill(file[at] ^ 1, at, at + 1);
      assert.equal(isDamaged(flipped), at < 8 || at >= 16);
      assert.equal(isDamaged(file.subarray(0, at)), at >= 16);
    }
  }
});

test("release 1's file opens, and translates alike with a checksum", async () => {
  const { found } = await call(OLD, "translate", SENTENCE);
  assert.match(found.text, /dog/);
  assert.deepEqual([found.confidence, found.pieceConfidences, found.missing], [null, null, null]);
  assert.deepEqual((await call(sealed(OLD), "translate", SENTENCE)).found, found);
  assert.match((await call(OLD, "nBest", SENTENCE)).found.thrown, /--n-best/);
});

test("a failed run is an error, and spoils no run beside it", async () => {
  const settled = await page.evaluate(
    async ([files, sentence]) => {
      const engines = [];
      for (const file of files) engines.push(await Engine.open(bytesOf(file)));
      const runs = await Promise.allSettled(engines.map((engine) => engine.translate(sentence)));
      return runs.map(({ value, reason }) => value?.text ?? reason.cause.message);
    },
    [[OLD, FAILING, OLD].map((file) => file.toString("base64")), SENTENCE],
  );
  assert.match(settled[0], /dog/);
  assert.deepEqual(settled, [settled[0], "ERROR: gather index out of bounds", settled[0]]);
});

test("a calibrated model gives a confidence for the sentence and each piece", async (t) => {
  const { info, found } = await call(model, "translate", SENTENCE);
  if (info.doubtful_sentence == null) return t.skip("this model has no calibration");
  assert.equal(found.pieceConfidences.length, found.alignment.targetEnds.length);
  for (const one of [found.confidence, ...found.pieceConfidences]) assert.ok(one > 0 && one <= 1);
});

test("candidates are distinct, best first, and begin with the translation", async (t) => {
  const { info, found } = await call(model, "nBest", SENTENCE);
  if (!info.n_best) return t.skip("this model was exported without --n-best");
  assert.equal(found[0].text, (await call(model, "translate", SENTENCE)).found.text);
  assert.ok(found.length > 1 && found.length <= info.n_best);
  assert.equal(new Set(found.map(({ text }) => text)).size, found.length);
  const scores = found.map(({ score }) => score);
  assert.deepEqual(scores, scores.toSorted((a, b) => b - a));
  assert.equal((await call(model, "nBest", "a".repeat(5000))).found[0].status, 1);
});
