// From a line's tokens to the segments that the model translates, one call each.
//
// This mirrors kerasnmt/text/segments.py, which explains it. A segment's `chars` are the code
// points that the model reads, and it has one of `tokens` for each.
import { byteLength, lower, matches, narrow, occurs, points } from "./rules.js";
import { isLearned } from "./symbols.js";
import { character, touches, typed } from "./tokens.js";

const SLACK = 2;
const NEVER_CUT_BYTES = 100;
const CONTENT = ["text", "span", "stop", "accelerator"];
const CLAUSE_END = "[,;:.!?] |[，；：、。！？]";
const PAUSE = "[,;:] |[，；：、]";
const READABLE_TERM = /^[\p{L}\p{M} '’-]+$/u;

export const textOf = (segment) => segment.chars.join("");

/** Spans and punctuation alone are copied. A model that protects nothing gets everything. */
export const needsModel = (segment) =>
  !segment.remembered && (!segment.line.info.placeholders || /\p{L}/u.test(textOf(segment)));

/** The first of the items that cost least. */
export function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

/** Divide a line at its boundaries and between its sentences, to suit the model. */
export function split(line) {
  const remembered = recall(line, line.text);
  if (remembered) return [{ ...emptySegment(line, line.tokens, false, false), remembered }];
  const found = [];
  let begin = 0;
  line.tokens.forEach(({ kind, start }, at) => {
    if (kind !== "boundary" && !line.sentenceEnds.has(start)) return;
    found.push(segmentsOf(line, line.tokens.slice(begin, at), false, kind === "boundary"));
    begin = kind === "boundary" ? at + 1 : at;
  });
  return [...found, segmentsOf(line, line.tokens.slice(begin), false, false)].flat();
}

/** Divide a segment before one of its `chars`. */
export function cut({ line, stretch, tokens, follows, continues }, position) {
  const at = stretch.indexOf(tokens[position]);
  const first = segmentsOf(line, stretch.slice(0, at), follows, true);
  return first.concat(segmentsOf(line, stretch.slice(at), true, continues));
}

/** The clause end nearest the middle, else the word end, else the middle; never an outer fifth. */
export function middle(chars) {
  const half = Math.floor(chars.length / 2);
  const margin = Math.floor(chars.length / 5);
  return nearest(chars, [CLAUSE_END, " "], half, margin) ?? half;
}

/** The nearest stop that may end a sentence after all, else the nearest end of a clause. */
export function endNear({ line, chars, tokens, spans }, position, clauses) {
  const stopped = [...chars];
  for (const span of spans) if (span.text.endsWith(".")) stopped[tokens.indexOf(span)] = ".";
  return nearest(stopped, [line.rules.doubtful_end, clauses ? PAUSE : ""], position, 0);
}

/** The segment with its glossary terms as plain words, and their required translations. */
export function withTermsRead(segment) {
  const { line, follows, continues } = segment;
  const terms = segment.spans.filter((one) => one.isTerm && READABLE_TERM.test(typed(line, one)));
  if (!terms.length || !needsModel(segment)) return [segment, []];
  const stretch = segment.stretch.flatMap((token) =>
    terms.includes(token)
      ? matches("[^]", typed(line, token)).map((char) =>
          character(char[0], token.start + char.index),
        )
      : [token],
  );
  const plain = emptySegment(line, stretch, follows, continues);
  strip(plain);
  lowerWords(plain);
  return [plain, terms.map((term) => term.text)];
}

function nearest(chars, patterns, position, margin) {
  const text = chars.join("");
  const isNarrow = text.length === chars.length;
  for (const pattern of patterns) {
    const ends = matches(pattern, text).map(({ end }) => (isNarrow ? end : points(text, end)));
    const inner = ends.filter((end) => margin < end && end < chars.length - margin);
    if (inner.length) return least(inner, (end) => Math.abs(end - position));
  }
}

function recall({ info: { memory = {} } }, text) {
  return Object.hasOwn(memory, text) ? memory[text] : undefined;
}

function emptySegment(line, stretch, follows, continues) {
  const edges = { start: stretch[0].start, end: stretch.at(-1).end };
  const lists = { chars: [], tokens: [], spans: [], marks: [], lowered: [] };
  const stop = stretch.findLast((token) => token.kind === "stop");
  return { line, stretch, follows, continues, stop, ...edges, ...lists };
}

function segmentsOf(line, tokens, follows, continues) {
  const { info } = line;
  const stretch = trimmed(tokens);
  if (!stretch.length) return [];
  const segment = emptySegment(line, stretch, follows, continues);
  segment.remembered = recall(line, typed(line, segment));
  strip(segment);
  if (!needsModel(segment)) return [segment];
  const comfortable = Math.max(NEVER_CUT_BYTES, SLACK * info.comfortable_bytes);
  const mostBytes = Math.min(info.max_source_bytes, comfortable);
  const tooLong =
    (info.split_sentences && byteLength(textOf(segment)) > mostBytes) ||
    segment.spans.length > info.placeholders.length;
  if (tooLong && segment.chars.length > 1) return cut(segment, middle(segment.chars));
  lowerWords(segment);
  return [segment];
}

/** Without the marks at the edges, except those whose partner is among the words. */
function trimmed(tokens) {
  const isContent = (token) => CONTENT.includes(token.kind);
  const [first, last] = [tokens.find(isContent), tokens.findLast(isContent)];
  if (!first) return [];
  const stays = (token) =>
    isContent(token) || (first.start < token.partner?.start && token.partner.start < last.start);
  return tokens.slice(tokens.findIndex(stays), tokens.findLastIndex(stays) + 1);
}

/** Set the marks aside. Every span has a placeholder of its own, counted from the left. */
function strip(segment) {
  const { line, chars, tokens, spans } = segment;
  const { placeholders } = line.info;
  let previous;
  for (const token of segment.stretch) {
    const { kind, partner, text } = token;
    let read = "";
    if (kind === "text") {
      if (previous === "close" && ".,".includes(text) && chars.at(-1) === " ") {
        tokens.length = --chars.length;
      }
      read = text;
    } else if (kind === "space") {
      if (chars.length && chars.at(-1) !== " ") read = " ";
    } else if (kind === "stop") {
      read =
        [..."?？!！"].find(
          (mark) => narrow(text).includes(narrow(mark)) && isLearned(mark, line.rules),
        ) ?? "";
    } else if (partner) {
      const isInside = segment.start <= partner.start && partner.start < segment.end;
      if (token.rule.soft && isInside) read = text;
      else segment.marks.push(token);
    } else if (kind === "accelerator" && !segment.accelerator) {
      segment.accelerator = token;
    } else if (kind !== "hidden") {
      const [before, after] = touches(line, token).map((isWord) => (isWord ? " " : ""));
      read = before + placeholders[(spans.push(token) - 1) % placeholders.length] + after;
    }
    for (const char of read) tokens[chars.push(char) - 1] = token;
    previous = kind;
  }
  if (chars.at(-1) === " ") tokens.length = --chars.length;
}

function lowerWords(segment) {
  const { rules } = segment.line;
  for (const rule of rules.cases) {
    const { chars, tokens } = segment;
    const text = textOf(segment);
    if (!occurs(rule.when, text)) continue;
    for (const { 0: spelling, index, end } of matches(rule.word, text)) {
      if (rule.raise === "word" && rules.acronyms.includes(spelling)) continue;
      const [first, last] = [points(text, index), points(text, end) - 1];
      const lowered = lower(rules.dotless_i ? spelling.replaceAll("I", "ı") : spelling);
      chars.splice(first, last + 1 - first, ...lowered);
      const { start } = tokens[first];
      segment.lowered.push({ start, end: tokens[last].end, spelling, raised: rule.raise });
      for (const pair of matches(rule.sharp_s, lowered)) {
        chars.splice(first + points(lowered, pair.index), 2, "ß", "");
      }
    }
    segment.tokens = tokens.filter((_, at) => chars[at]);
    segment.chars = chars.filter(Boolean);
  }
}
