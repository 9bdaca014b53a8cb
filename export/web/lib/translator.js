// Any text in, its translation out, over an engine that knows only sentences.
//
// This mirrors kerasnmt/translator.py; tests/vectors/host.json holds both to one behaviour.
import { byteLength, halve, modelInput, needsModel, split } from "./parts.js";
import { finish, separator, sourceCells } from "./restore.js";

export const Status = { COMPLETE: 0, SOURCE_TOO_LONG: 1, OUTPUT_LIMIT: 2, INVALID_INPUT: 3 };

/**
 * Translate a text line for line.
 *
 * Returns { source, text, score, status, restored, alignments }. `source` is the input in normal
 * form. There is an alignment for each call of the model: { weights, sourceRanges, targetRanges },
 * with a row of weights for each target piece, and each piece's [start, end) in code points.
 */
export async function translate(engine, input) {
  const { info } = engine;
  const pattern = info.placeholders ? new RegExp(info.span_pattern, "gu") : null;
  const sources = input.split("\n").map(normalize);
  const lines = [];
  const hypotheses = [];
  const restored = [];
  const alignments = [];
  let read = 0;
  let written = 0;
  for (const source of sources) {
    let line = "";
    for await (const [part, hypothesis] of search(engine, split(source, read, pattern, info))) {
      const finished = finish(part, hypothesis?.text ?? "", info);
      const text = finished.cells.map((cell) => cell.text).join("");
      const gap = separator(line, text, info);
      written += gap.length;
      if (hypothesis) {
        hypotheses.push(hypothesis);
        restored.push(...finished.restored);
      }
      if (hypothesis?.alignment) {
        const { weights, sourceEnds, targetEnds } = hypothesis.alignment;
        const seen = modelInput(part, info);
        alignments.push({
          weights,
          sourceRanges: ranges(seen, sourceEnds, sourceCells(part, info), part.start),
          targetRanges: ranges(hypothesis.text, targetEnds, finished.cells, written),
        });
      }
      line += gap + text;
      written += [...text].length;
    }
    lines.push(line);
    read += [...source].length + 1;
    written += 1;
  }
  return {
    source: sources.join("\n"),
    text: lines.join("\n"),
    score: hypotheses.reduce((sum, { score }) => sum + score, 0) / (hypotheses.length || 1),
    status: hypotheses.reduce((worst, { status }) => Math.max(worst, status), Status.COMPLETE),
    restored,
    alignments,
  };
}

function normalize(line) {
  const spaced = line
    .toWellFormed()
    .normalize("NFC")
    .replace(/[ \t\v\f\r\0\u2581]+/g, " ");
  return spaced.replace(/^ | $/g, "");
}

/** Each part with its hypothesis, or alone if it is copied. What proves too long is halved. */
async function* search(engine, parts) {
  const { info } = engine;
  for (const part of parts) {
    const found = needsModel(part, info) ? await engine.translate(modelInput(part, info)) : null;
    if (found?.status === Status.SOURCE_TOO_LONG && info.split_sentences && part.chars.length > 1) {
      yield* search(engine, halve(part, info));
    } else {
      yield [part, found];
    }
  }
}

/** Where the pieces of a text that the model saw lie in the user's, whose `cells` begin at `start`. */
function ranges(seen, byteEnds, cells, start) {
  const placed = new Map();
  let edge = start;
  for (const { text, origin } of cells) {
    const width = [...text].length;
    if (text !== " ") placed.set(origin, [edge, edge + width]);
    edge += width;
  }
  const owners = [...seen].flatMap((char, origin) => Array(byteLength(char)).fill(origin));
  let end = start;
  return byteEnds.map((last, piece) => {
    const shown = owners.slice(byteEnds[piece - 1] ?? 0, last).filter((at) => placed.has(at));
    if (!shown.length) return [end, end];
    end = placed.get(shown.at(-1))[1];
    return [placed.get(shown[0])[0], end];
  });
}
