// Any text in, its translation out, over an engine that knows only sentences.
//
// This mirrors kerasnmt/translating; tests/vectors/host.json holds both to one behaviour.
import { assemble } from "./assembly.js";
import { Lexer } from "./lexer.js";
import * as retries from "./retries.js";
import { split, textOf } from "./segments.js";

export { Status } from "./retries.js";

const lexers = new WeakMap();

/**
 * Translate a text line for line. A sentence whose confidence is below `minConfidence` is copied.
 *
 * Returns { source, text, score, status, restored, confidence, doubtful, missing, missingWords,
 * added, alignments }. `source` is the input in normal form. `confidence` is null if the model has
 * no calibration. `doubtful` holds ranges of words in `text`, and `missing` those in `source` that
 * nothing translates. There is an alignment for each call of the model: { weights, sourceRanges,
 * targetRanges }, with a row of weights for each target piece. All ranges are [start, end) in code
 * points.
 */
export async function translate(engine, input, { minConfidence = 0 } = {}) {
  if (!(minConfidence >= 0 && minConfidence <= 1)) {
    throw new RangeError(`minConfidence must be from 0 to 1, not ${minConfidence}.`);
  }
  if (minConfidence && engine.info.doubtful_sentence == null) {
    throw new Error("minConfidence needs a model with calibration, and this one has none.");
  }
  return assemble(await search(engine, input), minConfidence);
}

/**
 * Up to `n` distinct translations, of which the first is that of `translate`. The runners-up differ
 * from it in one sentence. A model that was exported without candidates gives only the first.
 */
export async function nBest(engine, input, n = engine.info.n_best) {
  const lines = await search(engine, input);
  const changes = [];
  for (const call of engine.info.n_best ? lines.flatMap((line) => line.calls) : []) {
    for (const best of call.best ? (await engine.nBest(textOf(call.segment))).slice(1) : []) {
      const cost = call.best.score - best.score;
      if (retries.accepts(call, best)) changes.push({ call, best, cost });
    }
  }
  const distinct = new Map();
  for (const { call, best } of [{}, ...changes.sort((a, b) => a.cost - b.cost)]) {
    const change = (one) => (one === call ? { segment: one.segment, best } : one);
    const changed = lines.map((line) => ({ ...line, calls: line.calls.map(change) }));
    const translation = assemble(changed, 0);
    if (!distinct.has(translation.text)) distinct.set(translation.text, translation);
    if (distinct.size >= n) break;
  }
  return [...distinct.values()];
}

/** Each line, with the calls that translate it. */
async function search(engine, input) {
  const { info } = engine;
  if (!lexers.has(info)) lexers.set(info, new Lexer(info));
  const lines = [];
  for (const typed of input.split("\n")) {
    const line = lexers.get(info).read(normalize(typed));
    const calls = [];
    for (const segment of split(line)) calls.push(...(await retries.translate(engine, segment)));
    lines.push({ typed, line, calls });
  }
  return lines;
}

function normalize(line) {
  const spaced = line
    .toWellFormed()
    .normalize("NFC")
    .replace(/[ \t\v\f\r\0\u2581]+/g, " ");
  return spaced.replace(/^ | $/g, "");
}
