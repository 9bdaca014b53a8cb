import assert from "node:assert/strict";
import { test } from "node:test";
import { byWords } from "../page/words.js";

const identity = (size) => [...Array(size).keys()].map((row, _, all) => all.map((at) => +(at === row)));

test("weights are summed over source pieces and averaged over target pieces", () => {
  // "Hun|de| |7" in a second sentence: the piece that is only a space belongs to "7".
  const found = byWords(
    { source: "👍. Hunde 7", text: "dogs 7" },
    {
      weights: [[0.5, 0.25, 0.125, 0.125], [0, 0.5, 0, 0.5], [0, 0.25, 0.25, 0.5]],
      sourceRanges: [[3, 6], [6, 8], [8, 8], [9, 10]],
      targetRanges: [[0, 3], [3, 4], [5, 6]],
    },
  );
  const weights = [[0.625, 0.375], [0.25, 0.75]];
  assert.deepEqual(found, { source: ["Hunde", "7"], target: ["dogs", "7"], weights });
});

test("each Chinese character is a word, with the weight of its piece", () => {
  const found = byWords(
    { source: "爱中国", text: "love China" },
    { weights: identity(2), sourceRanges: [[0, 1], [1, 3]], targetRanges: [[0, 4], [5, 10]] },
  );
  assert.deepEqual(found.source, ["爱", "中", "国"]);
  assert.deepEqual(found.weights, [[1, 0, 0], [0, 1, 1]]);
});

test("a lone word is shown by its pieces", () => {
  const ranges = [[0, 0], [0, 1], [1, 2]];
  const found = byWords(
    { source: "ab", text: "xy" },
    { weights: identity(3), sourceRanges: ranges, targetRanges: ranges },
  );
  assert.deepEqual(found, { source: ["a", "b"], target: ["x", "y"], weights: identity(2) });
});
