// lib/engine.js on the real runtime, in Node.js.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { isDamaged } from "../lib/checksum.js";
import { Engine, translate } from "../lib/node.js";
import { FAILING, model, OLD, sealed, withInfo } from "./models.mjs";

const SENTENCE = "Ein Hund läuft";

/** Open a file, and give its `info` with what a method returns or throws. */
async function call(file, method, sentence) {
  const engine = await Engine.open(file);
  const found = await engine[method](sentence).catch((error) => ({ thrown: error.message }));
  engine.close();
  return { info: engine.info, found };
}

test("starting the runtime prints nothing, and leaves no global behind", async (t) => {
  const printers = ["log", "debug", "warn", "error"].map((name) => t.mock.method(console, name));
  const before = Object.keys(globalThis);
  await call(OLD, "translate", SENTENCE);
  assert.deepEqual(printers.flatMap(({ mock }) => mock.calls), []);
  assert.deepEqual(Object.keys(globalThis), before);
  assert.deepEqual([globalThis.importScripts, globalThis.self], [undefined, undefined]);
});

test("a file is any view of its bytes, and a closed engine says so", async () => {
  const { found } = await call(model, "translate", SENTENCE);
  const inside = Buffer.concat([Buffer.alloc(3), model]).subarray(3);
  for (const file of [inside, Uint8Array.from(model).buffer]) {
    assert.deepEqual((await call(file, "translate", SENTENCE)).found, found);
  }
  for (const other of ["model.tflite", new Blob([model]), undefined]) {
    await assert.rejects(Engine.open(other), /takes the file’s bytes/);
  }
  const engine = await Engine.open(model);
  engine.close();
  await assert.rejects(translate(engine, SENTENCE), /closed/);
});

test("each bad file gets a message, and an open model goes on working", async () => {
  const engine = await Engine.open(model);
  const expected = await engine.translate(SENTENCE);
  const cut = (length) => model.subarray(0, Math.floor(length));
  const noInfo = Buffer.from(OLD.toString("latin1").replaceAll("\0info\0", "\0misc\0"), "latin1");
  for (const [bytes, message] of [
    [Buffer.alloc(0), /not a kerasnmt model/],
    [Buffer.from("de\ten\nHund\tdog\n"), /not a kerasnmt model/],
    [noInfo, /not a kerasnmt model/],
    [withInfo({ format: "other" }), /not a kerasnmt model/],
    [withInfo({ format_version: 9 }), /format version 9, and this library reads up to \d/],
    [withInfo({ source: null }), /damaged/],
    [withInfo({ placeholders: "x", span_pattern: "(" }), /damaged/],
    [sealed(model).fill(1, 5000, 5004), /checksum is wrong/],
    [cut(8), /cut short/],
    [cut(model.length / 2), /cut short/],
    [cut(model.length - 64), /cut short/],
  ]) {
    await assert.rejects(Engine.open(bytes), message);
    assert.deepEqual(await engine.translate(SENTENCE), expected);
  }
});

test("each of 100 random holes of 4 KB is refused at opening", async () => {
  const whole = sealed(model);
  for (let [seed, tried] = [1, 0]; tried < 100; ) {
    seed = (seed * 48271) % 2147483647;
    const at = seed % (whole.length - 4096);
    if (!whole.subarray(at, at + 4096).some(Boolean)) continue; // zeros already
    await assert.rejects(Engine.open(Buffer.from(whole).fill(0, at, at + 4096)), /checksum is wrong/);
    tried++;
  }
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
  const engines = await Promise.all([OLD, FAILING, OLD].map((file) => Engine.open(file)));
  const runs = await Promise.allSettled(engines.map((engine) => engine.translate(SENTENCE)));
  const settled = runs.map(({ value, reason }) => value?.text ?? reason.cause.message);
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

const SAMPLES = `${import.meta.dirname}/../sample`;
for (const name of readdirSync(SAMPLES).filter((one) => one.endsWith(".tflite"))) {
  test(`the sample ${name} translates between the languages that its name gives`, async () => {
    const engine = await Engine.open(readFileSync(`${SAMPLES}/${name}`));
    const { source, target } = engine.info;
    assert.deepEqual([source, target].map((code) => code.slice(0, 2)), name.split(/[-.]/, 2));
    const input = name.startsWith("zh") ? "这只狗是黑色的。" : "The dog is black.";
    const { text, status } = await translate(engine, input);
    assert.notEqual(text, input);
    assert.match(text, target.startsWith("zh") ? /\p{sc=Han}/u : /^\P{sc=Han}+$/u);
    assert.equal(status, 0);
  });
}
