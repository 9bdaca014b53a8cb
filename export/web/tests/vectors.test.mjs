// The vectors that also hold the Python package and the Java library to this behaviour.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { initSync } from "sentencex-wasm";
import { translate } from "../lib/translator.js";

const read = (path) => readFileSync(new URL(path, import.meta.url));
const vectors = JSON.parse(read("../../../tests/vectors/host.json"));
initSync({ module: read("../node_modules/sentencex-wasm/sentencex_wasm_bg.wasm") });

for (const { text, spans } of vectors.spans) {
  test(`the pattern finds the spans of ${text}`, () => {
    assert.deepEqual(text.match(new RegExp(vectors.info.span_pattern, "gu")) ?? [], spans);
  });
}

for (const { name, info, input, calls, expected } of vectors.cases) {
  test(name, async () => {
    const asked = [];
    const engine = {
      info: { ...vectors.info, ...info },
      translate(sentence) {
        asked.push(sentence);
        assert.ok(calls[sentence], `the model was sent ${JSON.stringify(sentence)}`);
        const { source_ends: sourceEnds = [], target_ends: targetEnds = [] } = calls[sentence];
        return { ...calls[sentence], alignment: { weights: [], sourceEnds, targetEnds } };
      },
    };
    const found = await translate(engine, input);
    found.source_ranges = found.alignments.flatMap((one) => one.sourceRanges);
    found.target_ranges = found.alignments.flatMap((one) => one.targetRanges);

    assert.deepEqual(asked.sort(), Object.keys(calls).sort());
    for (const key in expected) assert.deepEqual(found[key], expected[key], key);
  });
}

const echo = { info: vectors.info, translate: (text) => ({ text, score: 0, status: 0 }) };

test("a space of several bytes before a stop does not crash the splitter", async () => {
  for (const space of "\u00a0\u2009\u2028\u3000") {
    assert.equal((await translate(echo, `Plan A${space}.`)).text, `Plan A${space}.`);
  }
});

test("a line longer than the splitter's window is divided only between sentences", async () => {
  const asked = new Set();
  const engine = { ...echo, translate: (text) => asked.add(text) && echo.translate(text) };
  const line = Array(1500).fill("Ein Hund läuft.").join(" ");
  assert.equal((await translate(engine, line)).text, line);
  assert.deepEqual([...asked], ["Ein Hund läuft."]);
});
