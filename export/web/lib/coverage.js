// What a translation lost of its segment, and which symbols it added.
//
// This mirrors kerasnmt/text/coverage.py, which explains it. Positions count the segment's `chars`.
import { value } from "./numbers.js";
import { byteLength, matches, narrow, points } from "./rules.js";
import { textOf } from "./segments.js";

const LEAST_ATTENTION = 0.2;
const [BYTES_TO_RETRY, BYTES_TO_REPORT] = [5, 12];
const HOURS = 12;

const addAll = (set, positions) => positions.forEach((at) => set.add(at));

/** Returns { missing, suspect, added }. */
export function coverage(segment, reply) {
  const found = { missing: new Set(), suspect: new Set(), added: [] };
  if (reply.text !== textOf(segment)) {
    const unread = findWords(segment, reply, found);
    if (segment.line.info.placeholders) {
      findSymbols(segment, reply, found);
      findNumbers(segment, reply, unread, found);
    }
  }
  addAll(found.suspect, reply.status ? [...segment.chars.keys()] : found.missing);
  return found;
}

/** Where the line has them. Neighbours make one range. */
export function ranges({ chars, tokens }, positions) {
  const found = [];
  for (const at of [...positions].sort((a, b) => a - b)) {
    const isJoined =
      positions.has(at - 1) || (positions.has(at - 2) && "'’-".includes(chars[at - 1]));
    found.push([isJoined ? found.pop()[0] : tokens[at].start, tokens[at].end]);
  }
  return found;
}

/** The piece in which each character begins. */
export function piecesOf(chars, byteEnds) {
  let [piece, start] = [0, 0];
  return chars.map((char) => {
    while (piece < byteEnds.length - 1 && byteEnds[piece] <= start) piece++;
    start += char < "\x80" ? 1 : byteLength(char);
    return piece;
  });
}

/** Each match in the segment's text, with the `positions` that it covers. */
function find(pattern, segment) {
  const text = textOf(segment);
  const isNarrow = text.length === segment.chars.length;
  return matches(pattern, text).map(({ 0: found, index }) => {
    const first = isNarrow ? index : points(text, index);
    return { found, positions: [...found].map((_, at) => first + at) };
  });
}

/** By what the model says, and by what it never looked at. Returns the second. */
function findWords(segment, { alignment, missing }, found) {
  const { info, rules } = segment.line;
  const unread = new Set();
  if (!alignment || !info.split_sentences) return unread;
  const { weights, sourceEnds } = alignment;
  const attention = sourceEnds.map((_, at) => weights.reduce((sum, row) => sum + row[at], 0));
  const hasAttention = attention.some(Boolean);
  const pieces = piecesOf(segment.chars, sourceEnds);
  const runs = [[]];
  for (const word of find(rules.word, segment)) {
    if (word.positions.some((at) => missing?.[pieces[at]])) addAll(found.missing, word.positions);
    const isLow = (at) => attention[pieces[at]] < LEAST_ATTENTION;
    if (hasAttention && word.positions.every(isLow)) runs.at(-1).push(word);
    else if (runs.at(-1).length) runs.push([]);
  }
  for (const run of runs) {
    const positions = run.flatMap((word) => word.positions);
    const size = byteLength(run.map((word) => word.found).join(""));
    addAll(unread, positions);
    if (size >= BYTES_TO_REPORT && run.length > 2) {
      addAll(info.posterior_links ? found.missing : found.suspect, positions);
    } else if (size >= BYTES_TO_RETRY && !missing) {
      addAll(found.suspect, positions);
    }
  }
  return unread;
}

function findSymbols(segment, reply, found) {
  const { rules, reserved } = segment.line;
  const written = matches(rules.counted, reply.text).map(([symbol]) => narrow(symbol));
  for (const symbol of find(rules.counted, segment)) {
    const at = written.indexOf(narrow(symbol.found));
    if (at < 0) addAll(found.missing, symbol.positions);
    else written.splice(at, 1);
  }
  found.added = written.filter((symbol) => !reserved.includes(symbol));
}

/** A number that the model read may come back in words, but not as other digits. */
function findNumbers(segment, reply, unread, found) {
  const { rules } = segment.line;
  for (const { positions } of find(rules.unconverted, segment)) addAll(found.missing, positions);
  const written = matches("[0-9]{1,9}", reply.text).map(([digits]) => Number(digits));
  for (const { found: number, positions } of find(rules.read_number, segment)) {
    const read = value(number, rules);
    const isSame = (one) => one === read || (read <= 2 * HOURS && Math.abs(one - read) === HOURS);
    if (!written.some(isSame) && (written.length || unread.has(positions[0]))) {
      addAll(found.missing, positions);
    }
  }
}
