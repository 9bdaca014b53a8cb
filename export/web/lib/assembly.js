// Joining the translations of a text's segments, and all that lies between them.
//
// This mirrors kerasnmt/translating/assembly.py.
import { carry } from "./carrier.js";
import { coverage, ranges } from "./coverage.js";
import { between, copied, isCopy, matchFirstCapital, withSpans } from "./restorer.js";
import { byteLength, matches, points as size } from "./rules.js";
import { typed } from "./tokens.js";

/** `lines` are { typed, line, calls }. A segment below `minConfidence` is copied. */
export function assemble(lines, minConfidence) {
  const { info, rules } = lines[0].line;
  const found = { restored: [], missing: [], missingWords: [], added: [], alignments: [] };
  const [hypotheses, unsure] = [[], new Set()];
  let [text, written, read] = ["", 0, 0];
  const write = (more) => {
    text += more;
    written += size(more);
  };
  lines.forEach(({ typed: input, line, calls }, number) => {
    const bare = line.text ? input.replace(/\r$/, "") : "";
    write((number ? "\n" : "") + bare.match(/^[ \t]*/)[0]);
    const points = codePoints(line.text);
    let [previous, done, at] = ["", 0, 0];
    for (const call of calls) {
      const { segment, best } = call;
      const finished = finish(call, minConfidence);
      while (line.tokens[done].start < at) done++;
      const gap = [];
      while (line.tokens[done].start < segment.start) gap.push(line.tokens[done++]);
      write(between(line, gap, previous, finished.text));
      if (best) hypotheses.push(best);
      found.restored.push(...(finished.restored ?? []));
      found.added.push(...(finished.added ?? []));
      for (const [start, end] of finished.missing ?? []) {
        found.missing.push([read + points[start], read + points[end]]);
        found.missingWords.push(line.text.slice(start, end));
      }
      if (best?.alignment) {
        const { weights, sourceEnds, targetEnds } = best.alignment;
        const places = segment.tokens.map(({ start, end }) => [points[start], points[end]]);
        const sourceRanges = pieceRanges(segment.chars, sourceEnds, places, read);
        const targetRanges = pieceRanges(
          [...best.text],
          targetEnds,
          finished.places ?? [],
          written,
        );
        found.alignments.push({ weights, sourceRanges, targetRanges });
        targetRanges.forEach(([start, end], piece) => {
          const isUnsure = best.pieceConfidences?.[piece] < info.doubtful_piece;
          for (let point = start; isUnsure && point < end; point++) unsure.add(point);
        });
      }
      write(finished.text);
      [previous, at] = [finished.text, segment.end];
    }
    write(line.text.slice(at) + bare.match(/(?<![ \t])[ \t]*$/)[0]);
    read += size(line.text) + 1;
  });
  const values = hypotheses.map(({ confidence }) => confidence);
  const isKnown = info.doubtful_sentence != null && values.every((value) => value != null);
  return {
    source: lines.map(({ line }) => line.text).join("\n"),
    text,
    score: hypotheses.reduce((sum, { score }) => sum + score, 0) / (hypotheses.length || 1),
    status: hypotheses.reduce((worst, { status }) => Math.max(worst, status), 0),
    confidence: isKnown ? values.reduce((a, b) => Math.min(a, b), 1) : null,
    doubtful: unsure.size ? wordsAt(unsure, text, rules) : [],
    ...found,
  };
}

/** Returns { text, places, restored, missing, added }, for one segment. */
function finish({ segment, best, coverage: known }, minConfidence) {
  const copy = () => copied(segment).reduce((text, one) => text + one.text, "");
  if (!best) return { text: segment.remembered ?? copy() };
  if (best.confidence != null && best.confidence < minConfidence) {
    return { text: typed(segment.line, segment) };
  }
  const { missing: positions, added } = known ?? coverage(segment, best);
  const missing = ranges(segment, positions);
  if (isCopy(segment, best.text)) return { ...joined(copied(segment)), missing, added };
  const { written, restored } = withSpans(segment, best.text);
  if (!written.length) {
    const words = [...segment.chars.keys()].filter((at) => /[\p{L}\p{N}]/u.test(segment.chars[at]));
    return { text: copy(), restored, missing: ranges(segment, new Set(words)) };
  }
  for (const { start, end } of carry(segment, best, written)) missing.push([start, end]);
  missing.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  matchFirstCapital(written, segment);
  return { ...joined(written), restored, missing, added };
}

/** The text, and where it shows each of the model's characters. */
function joined(written) {
  const places = [];
  let edge = 0;
  for (const { before, text, after, origin } of written) {
    const place = [(edge += size(before)), (edge += size(text))];
    if (origin !== undefined) places[origin] = place;
    edge += size(after);
  }
  return { text: written.map((one) => one.before + one.text + one.after).join(""), places };
}

/** Where the pieces of what the model saw lie in the user's text. `places` count from `start`. */
function pieceRanges(chars, byteEnds, places, start) {
  const owners = chars.flatMap((char, at) =>
    Array(byteLength(char)).fill(char === " " ? null : places[at]),
  );
  let end = start + (owners.find(Boolean)?.[0] ?? 0);
  return byteEnds.map((last, piece) => {
    const shown = owners.slice(byteEnds[piece - 1] ?? 0, last).filter(Boolean);
    if (!shown.length) return [end, end];
    end = start + shown.at(-1)[1];
    return [start + shown[0][0], end];
  });
}

/** The range of each word that has one of the given code points. */
function wordsAt(chosen, text, rules) {
  const points = codePoints(text);
  return matches(rules.word, text)
    .filter(({ index, end }) => points.slice(index, end).some((point) => chosen.has(point)))
    .map(({ index, end }) => [points[index], points[end]]);
}

/** For each UTF-16 offset, the number of code points before it. */
function codePoints(text) {
  const points = [...text].flatMap((char, at) => Array(char.length).fill(at));
  return [...points, size(text)];
}
