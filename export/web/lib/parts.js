// From a line to the parts that the model translates, one call each.
//
// This mirrors kerasnmt/text/parts.py. Texts are arrays of code points, so that positions are
// Python's. A part is { chars, start, spans, continues }: its text with the model's first
// placeholder for every span, where it begins in the source, the spans, and whether its sentence
// goes on in the next part.
import { get_sentence_boundaries as sentenceBoundaries } from "sentencex-wasm";

const SLACK = 2;
const NEVER_CUT_BYTES = 100;
const WINDOW = 8192; // sentencex takes quadratic time on text with many quotation marks

export const byteLength = (text) => new TextEncoder().encode(text).length;

/** Divide a line in normal form, which begins at `start`, into parts that suit the model. */
export function split(line, start, pattern, info) {
  const chars = [];
  const offsets = []; // in the line, of each of `chars`
  const spans = [];
  let offset = 0;
  const add = (char, width) => {
    chars.push(char);
    offsets.push(offset);
    offset += width;
  };
  let done = 0;
  for (const { 0: text, index } of pattern ? line.matchAll(pattern) : []) {
    if (!text) continue;
    for (const char of line.slice(done, index)) add(char, 1);
    spans.push(text);
    add(info.placeholders[0], [...text].length);
    done = index + text.length;
  }
  for (const char of line.slice(done)) add(char, 1);

  // The splitter reads the real text, in which "3. Mai" is a date; it may not divide a span.
  const starts = new Set(info.split_sentences ? sentenceStarts(line, info.source) : []);
  const cuts = offsets.flatMap((place, at) => (starts.has(place) ? [at] : []));
  const whole = { chars, start, spans, continues: false };
  return divide(whole, cuts, info, false).flatMap((sentence) => fit(sentence, info));
}

export function halve(part, info) {
  return divide(part, [cutPoint(part.chars)], info, true);
}

/** Spans and punctuation alone are copied. A model that protects nothing gets everything. */
export function needsModel(part, info) {
  return !info.placeholders || /\p{L}/u.test(part.chars.join(""));
}

/** Whether a part is lower-cased for the model. "STRAßE" is; "I" and "我爱NBA" are not. */
export function isCapitals(part, info) {
  const letters = part.chars.filter((char) => char !== "ß" && /[\p{L}\p{Lowercase}]/u.test(char));
  const capitals = letters.every((char) => /\p{Uppercase}/u.test(char));
  return info.lower_capitals && letters.length > 1 && capitals;
}

/** What the model reads: every span has a placeholder of its own, counted from the left. */
export function modelInput(part, info) {
  let text = part.chars.join("");
  // "İ" alone would become two characters, and shift every position after it.
  if (isCapitals(part, info)) text = text.replaceAll("İ", "i").toLowerCase();
  text = text.replace(/(?<![«‹])\u00a0(?=\p{L})/gu, " ");
  if (!part.spans.length) return text;
  let count = 0;
  return text.replaceAll(info.placeholders[0], () => info.placeholders[count++]);
}

function sentenceStarts(line, language) {
  const code = language.toLowerCase().split(/[-_]/)[0];
  // sentencex crashes on a capital, a space of several bytes and a stop, as in "A\u00a0.".
  const chars = [...line.replace(/\p{White_Space}/gu, " ")];
  const starts = [];
  for (let at = 0; at < chars.length;) {
    const found = sentenceBoundaries(code, chars.slice(at, at + WINDOW).join("")).slice(1);
    starts.push(...found.map((sentence) => at + sentence.start_index));
    // The window's last sentence may be cut off, so the next window begins with it.
    at = found.length && at + WINDOW < chars.length ? starts.at(-1) : at + WINDOW;
  }
  return starts;
}

/** The clause end nearest the middle, else the word end, else the middle; never an outer fifth. */
function cutPoint(chars) {
  const middle = Math.floor(chars.length / 2);
  const margin = Math.floor(chars.length / 5);
  const endsWord = (end) => chars[end - 1] === " ";
  const endsClause = (end) =>
    "，；：、。！？".includes(chars[end - 1]) ||
    (endsWord(end) && ",;:.!?".includes(chars[end - 2]));
  const inner = [...chars.keys()].filter((end) => margin < end && end < chars.length - margin);
  for (const ends of [inner.filter(endsClause), inner.filter(endsWord)]) {
    if (ends.length) return least(ends, (end) => Math.abs(end - middle));
  }
  return middle;
}

/** The first of the items that cost least. */
export function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

function fit(part, info) {
  const comfortable = Math.max(NEVER_CUT_BYTES, SLACK * info.comfortable_bytes);
  const mostBytes = Math.min(info.max_source_bytes, comfortable);
  const tooLong =
    (info.split_sentences && byteLength(part.chars.join("")) > mostBytes) ||
    part.spans.length > info.placeholders.length;
  if (tooLong && part.chars.length > 1 && needsModel(part, info)) {
    return halve(part, info).flatMap((half) => fit(half, info));
  }
  return [part];
}

function divide(part, cuts, info, continues) {
  const parts = [];
  let { start } = part;
  let begin = 0;
  let used = 0;
  for (const end of [...cuts, part.chars.length]) {
    const chars = part.chars.slice(begin, end);
    const count = chars.filter((char) => char === info.placeholders[0]).length;
    const spans = part.spans.slice(used, used + count);
    const first = chars[0] === " " ? 1 : 0;
    const trimmed = chars.slice(first, chars.at(-1) === " " ? -1 : undefined);
    if (trimmed.length) {
      const goesOn = end < part.chars.length ? continues : part.continues;
      parts.push({ chars: trimmed, start: start + first, spans, continues: goesOn });
    }
    start += chars.length - spans.length + [...spans.join("")].length;
    used += count;
    begin = end;
  }
  return parts;
}
