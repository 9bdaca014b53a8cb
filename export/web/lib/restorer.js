// From what the model wrote for a segment to what the user reads, with every span there once.
//
// This mirrors kerasnmt/text/restorer.py. Each item of `written` is { text, origin, span, before,
// after }: one character or one whole span, its place in the model's text, and its marks.
import { lower, matchAt, narrow } from "./rules.js";
import { least, textOf } from "./segments.js";
import { touches, typed } from "./tokens.js";

const WIDE_PUNCTUATION = "，；：、。！？";
const PUNCTUATION = `,;:.!?${WIDE_PUNCTUATION}`;
const [NARROW_PAUSES, WIDE_PAUSES] = [",;:,", "，；：、"];
const FIRST_WIDE = "\u3000";
const [FIRST_WORD, ELIDED_WORD] = [24, 8];

const isAscii = (char) => char < "\x80";
const isAlphanumeric = (text) => /^[\p{L}\p{N}]/u.test(text);
const isOneOf = (one, chars) => Boolean(one) && !one.span && chars.includes(one.text);
const withoutSpans = (written) => written.map((one) => (one.span ? " " : one.text)).join("");
const item = (text, origin, span) => ({ text, origin, span, before: "", after: "" });

export const upper = (text, { rules }) =>
  (rules.dotted_i ? text.replaceAll("i", "İ") : text).toUpperCase();

/** Whether the model wrote what it read, so that every mark can stay just where it was. */
export function isCopy(segment, text) {
  if (text !== textOf(segment) || segment.spans.some((span) => span.isTerm)) return false;
  return segment.line.info.lower_capitals || !segment.lowered.length;
}

/** The segment as it was typed, but for its numbers and a glossary's terms. */
export function copied({ line, stretch, tokens, chars }) {
  const origins = new Map();
  tokens.forEach((token, at) => chars[at] === " " || origins.set(token, at));
  return stretch.map((token) =>
    token.kind === "span"
      ? item(token.text, origins.get(token), token)
      : item(typed(line, token), origins.get(token)),
  );
}

/** The translation, empty if the model wrote nothing, and the spans that it dropped. */
export function withSpans(segment, text) {
  const { line } = segment;
  const { placeholders } = line.info;
  const owed = new Map(segment.spans.map((span, index) => [placeholders[index], span]));
  const chars = [...text];
  const written = [];
  const isInvented = (char) =>
    placeholders.includes(char) || (line.reserved.includes(char) && !segment.chars.includes(char));
  chars.forEach((char, origin) => {
    const span = owed.get(char);
    if (owed.delete(char)) {
      if (touches(line, span)[0]) drop(written, " ");
      written.push(item(span.text, origin, span));
    } else if (isInvented(char)) {
      if (PUNCTUATION.includes(chars[origin + 1] ?? "")) drop(written, " ");
    } else if (!isNeedless(char, written.at(-1), line)) {
      written.push(item(char, origin));
    }
  });
  drop(written, " ");
  endOrdinals(written, line);
  joinElided(written, line);
  if (segment.stop) drop(written, `${PUNCTUATION}… \u00a0\u202f`);
  else if (segment.continues) reopen(written, segment);
  if (written.length) {
    for (const span of owed.values()) putBack(written, span, segment);
    if (segment.stop) close(written, segment);
  }
  const restored = [...owed.values()].map((span) => span.text);
  return { written: keptApart(written, segment), restored };
}

/** Begin with a capital if the source does, but not in the middle of a sentence. */
export function matchFirstCapital(written, segment) {
  const { line, tokens } = segment;
  const first = written.findIndex(
    ({ text, origin, span }) => span || (origin !== undefined && isAlphanumeric(text)),
  );
  const one = written[first];
  if (!one || !line.info.lower_capitals || (one.span && !one.span.isTerm)) return;
  const source = tokens.find((token) => isAlphanumeric(token.text)) ?? tokens[0];
  const [letter] = source.isTerm ? typed(line, source) : source.text;
  const start = written.slice(first, first + FIRST_WORD).map(({ text }) => text);
  const both = `${letter} ${start.join("")}`;
  if (!segment.follows) {
    if ((source.kind === "text" || source.isTerm) && matchAt(line.rules.needs_capital, both)) {
      one.text = one.text.replace(/^./u, (char) => upper(char, line));
    }
  } else if (!one.span) {
    const word = matchAt(line.rules.needs_no_capital, both)?.[1];
    if (word && !textOf(segment).includes(word)) one.text = lower(one.text);
  }
}

/** What lies between two segments, with or without a space as the target's script wants. */
export function between(line, gap, left, right) {
  let texts = gap.map((token) => typed(line, token));
  const kinds = gap.map(({ kind }) => kind);
  if (left && right && !kinds.includes("boundary")) {
    // Even in Chinese, "3" and "5" must not become "35". In Thai a space ends a sentence.
    const needsSpace = /^[\0-\x7f]+$|[\u0e00-\u17ff]/.test(left.at(-1) + right[0]);
    if (!line.info.target_spaces && !needsSpace) {
      texts = texts.filter((text) => text !== " ");
    } else if (!kinds.includes("space") && !"—-".includes(left.at(-1))) {
      texts.splice([...kinds, "open"].indexOf("open"), 0, " ");
    }
  }
  return texts.join("");
}

/** A space too many, or a full stop after "p.m.". */
function isNeedless(char, last, line) {
  if (!last?.span) return char === " " && (!last || last.text === " ");
  return (char === "." && last.text.endsWith(".")) || (char === " " && touches(line, last.span)[1]);
}

function drop(written, chars) {
  while (isOneOf(written.at(-1), chars)) written.pop();
}

/** Turn "3th" into "3rd". */
function endOrdinals(written, { rules }) {
  written.forEach(({ text, span }, at) => {
    if (!span) return;
    const after = written.slice(at + 1, at + 4);
    const both = `${text}\n${withoutSpans(after)}`;
    const ending = rules.ordinals.find(([pattern]) => matchAt(pattern, both))?.[1] ?? "";
    [...ending].forEach((char, index) => (after[index].text = char));
  });
}

/** Turn "l' Afrique" into "l'Afrique". */
function joinElided(written, { rules }) {
  for (let at = written.length - 2; rules.elision && at > 0; at--) {
    if (!isOneOf(written[at], " ")) continue;
    const before = withoutSpans(written.slice(Math.max(at - ELIDED_WORD, 0), at));
    const both = `${before}\n${withoutSpans([written[at + 1]])}`;
    if (matchAt(rules.elision, both)) written.splice(at, 1);
  }
}

/** The model takes every segment for a sentence and closes it, where the source only pauses. */
function reopen(written, { line, chars, end }) {
  let last = chars.at(-1);
  if (!written.length || ".!?。！？".includes(last)) return;
  const origin = isOneOf(written.at(-1), ".。") ? written.pop().origin : undefined;
  drop(written, " ");
  // A Chinese writer's space is a comma.
  const isSpaced = line.text[end] === " " && line.text[end + 1] >= FIRST_WIDE;
  if (isSpaced && last >= FIRST_WIDE && /\p{L}/u.test(last)) last = ",";
  const pause = (NARROW_PAUSES + WIDE_PAUSES).indexOf(last);
  if (pause >= 0 && written.length && !isOneOf(written.at(-1), PUNCTUATION)) {
    const pauses = written.at(-1).text.at(-1) >= FIRST_WIDE ? WIDE_PAUSES : NARROW_PAUSES;
    written.push(item(pauses[pause % pauses.length], origin));
  }
}

/** End as the source does, since the model could not read that. */
function close(written, { line, stop }) {
  const before = line.text[stop.start - 1];
  let { text } = stop;
  if (before >= FIRST_WIDE && written.at(-1).text.at(-1) < FIRST_WIDE) {
    text = narrow(text).replaceAll("。", ".").replaceAll("……", "…").replaceAll("——", "—");
  }
  for (const char of (before === " " ? " " : "") + text) written.push(item(char));
}

/** Insert a dropped span between words, about as far along as it stood in the source. */
function putBack(written, span, { line, tokens }) {
  const size = written.length;
  const opensGap = (at) =>
    isOneOf(written[at], ` ${at === size - 1 ? PUNCTUATION : WIDE_PUNCTUATION}`);
  const gaps = [0, ...[...written.keys()].filter(opensGap), size];
  const place = tokens.indexOf(span);
  const at = least(gaps, (gap) => Math.abs(gap * (tokens.length - 1) - place * size));
  const inserted = [item(span.text, undefined, span)];
  const neighbour = at ? written[at - 1].text.at(-1) : written[0].text[0];
  if (line.info.target_spaces || isAscii(neighbour)) inserted.splice(at ? 0 : 1, 0, item(" "));
  written.splice(at, 0, ...inserted);
}

/** Put a space where a span would otherwise fuse with a digit or another span. */
function keptApart(written, { marks }) {
  return written.flatMap((right, at) => {
    const left = written[at - 1];
    if (!left || !(left.span || right.span)) return [right];
    const both = left.span && right.span;
    const hasMark = both && marks.some((mark) => mark.start === left.span.end);
    if (hasMark && left.span.end < right.span.start) return [right];
    const fuses = both ? /^[A-Za-z0-9]{2}$/ : /^[0-9]{2}$/;
    return fuses.test(left.text.at(-1) + right.text[0]) ? [item(" "), right] : [right];
  });
}
