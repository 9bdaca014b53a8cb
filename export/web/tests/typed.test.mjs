// Missing words are found in the normal form, and marked in the text as it was typed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { typedStretches } from "../page/typed.js";

for (const [typed, source, missing, expected] of [
  ["  Er  kommt\tnicht ", "Er kommt nicht", [[9, 14]], ["  Er  kommt\t", "nicht", " "]],
  ["la\u0308uft u\u0308ber", "läuft über", [[6, 10]], ["la\u0308uft ", "u\u0308ber", ""]],
  ["🦓 不 来", "🦓 不 来", [[4, 5], [2, 3]], ["🦓 ", "不", " ", "来", ""]],
  ["한국 말".normalize("NFD"), "한국 말", [[3, 4]], ["한국 ", "말", ""].map((one) => one.normalize("NFD"))],
  ["a b c", "a b c", [[0, 3], [2, 3]], ["", "a b", " c"]],
]) {
  test(`the marks of ${JSON.stringify(typed)} lie on the typed words`, () => {
    assert.deepEqual(typedStretches(typed, { source, missing }), expected);
  });
}
