// The vectors that also hold the Python package and the Java library to this behaviour.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { nBest, translate } from "../lib/translator.js";

const read = (path) => readFileSync(new URL(path, import.meta.url));
const vectors = JSON.parse(read("../../../tests/vectors/host.json"));

for (const { text, spans } of vectors.spans) {
  test(`the pattern finds the spans of ${text}`, () => {
    assert.deepEqual(text.match(new RegExp(vectors.info.span_pattern, "gu")) ?? [], spans);
  });
}

// tests/test_hosts.py gives further cases, made at random.
const random = process.env.RANDOM_CASES;
const cases = random ? JSON.parse(readFileSync(random)) : vectors.cases;

for (const { name, info, input, calls, repeated = [], expected, min_confidence } of cases) {
  test(name, async () => {
    const asked = [];
    const engine = {
      info: { ...vectors.info, ...info },
      translate(sentence) {
        asked.push(sentence);
        assert.ok(calls[sentence], `the model was sent ${JSON.stringify(sentence)}`);
        const reply = calls[sentence];
        const { source_ends: sourceEnds, target_ends: targetEnds, links = [] } = reply;
        const weights = links.map((link) => sourceEnds.map((_, at) => Number(at === link)));
        const alignment = sourceEnds ? { weights, sourceEnds, targetEnds } : null;
        return { ...reply, alignment, pieceConfidences: reply.piece_confidences };
      },
    };
    const found = await translate(engine, input, { minConfidence: min_confidence });
    found.source_ranges = found.alignments.flatMap((one) => one.sourceRanges);
    found.target_ranges = found.alignments.flatMap((one) => one.targetRanges);

    assert.deepEqual(asked.sort(), [...Object.keys(calls), ...repeated].sort());
    found.missing_words = found.missingWords;
    for (const [key, value] of Object.entries({ missing_words: [], added: [], ...expected })) {
      assert.deepEqual(found[key], value, key);
    }
  });
}

const echo = { info: vectors.info, translate: (text) => ({ text, score: 0, status: 0 }) };

for (const { source, sentences, between = " " } of vectors.sentences) {
  test(`a line is split into ${sentences.join(" | ")}`, async () => {
    const asked = [];
    const info = { ...vectors.info, source, placeholders: "", lower_capitals: false };
    const engine = { info, translate: (text) => asked.push(text) && echo.translate(text) };
    await translate(engine, sentences.join(between));
    assert.deepEqual(asked, sentences);
  });
}

test("runners-up change one sentence and keep its marks", async () => {
  const other = (text) => ({ text: "x", score: -text.length, status: 0 });
  const info = { ...vectors.info, n_best: 2 };
  const engine = { ...echo, info, nBest: (text) => [echo.translate(text), other(text)] };
  const texts = (await nBest(engine, "* Hund. <b>Ja</b>", 5)).map((one) => one.text);
  assert.deepEqual(texts, ["* Hund. <b>Ja</b>", "* Hund. <b>X</b>", "* X <b>Ja</b>"]);
});

test("a very long line is divided only between sentences", async () => {
  const asked = new Set();
  const engine = { ...echo, translate: (text) => asked.add(text) && echo.translate(text) };
  const line = Array(1500).fill("Ein Hund läuft.").join(" ");
  assert.equal((await translate(engine, line)).text, line);
  assert.deepEqual([...asked], ["Ein Hund läuft."]);
});
