// Carrying a segment's marks and capitals over to its translation, by the alignment.
//
// This mirrors kerasnmt/text/carrier.py, which explains it.
import { piecesOf } from "./coverage.js";
import { upper } from "./restorer.js";
import { lower, occurs } from "./rules.js";

const SHARE = 0.4;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const isWord = ([first]) => Boolean(first.span) || /^[\p{L}\p{N}]/u.test(first.text);

/** Change `written`, which comes from the model's `reply`. Returns the marks that had to go. */
export function carry(segment, reply, written) {
  if (!(segment.lowered.length || segment.marks.length || segment.accelerator)) return [];
  const words = []; // of `written`; a span or a punctuation mark is one too
  let goesOn = false;
  for (const token of written) {
    const joins = !token.span && occurs(segment.line.rules.in_word, token.text);
    if (joins && goesOn) words.at(-1).push(token);
    else if (token.text !== " ") words.push([token]);
    goesOn = joins;
  }
  const sentence = { segment, written, words, links: linksOf(segment, reply), dropped: [] };
  raiseCase(sentence);
  placePairs(sentence);
  if (segment.accelerator) placeAccelerator(sentence);
  return sentence.dropped;
}

function raiseCase(sentence) {
  const { segment, words } = sentence;
  const spelled = words.map((word) => lower(word.map((token) => token.text).join("")));
  let capitals = [];
  for (const { start, end, spelling, raised } of segment.lowered) {
    const isCopy = (at) => spelled[at] === lower(spelling);
    const chars = [...spelling];
    if (raised === "all") {
      capitals = [...words];
    } else if (raised && chars.length > 2 && spelled.includes(lower(spelling))) {
      const [copy] = best(sentence, start, end, isCopy);
      spelled[copy] = "";
      words[copy].forEach((token, at) => token.span || (token.text = chars[at]));
    } else if (raised === "word") {
      const [first, last] = best(sentence, start, end, () => true);
      if (first >= 0) capitals.push(...words.slice(first, last + 1));
    }
  }
  for (const one of capitals.flat()) if (!one.span) one.text = upper(one.text, segment.line);
}

/** Each pair takes words of its parent's that no sibling has, so they nest as before. */
function placePairs(sentence) {
  const { segment, words } = sentence;
  const root = { first: 0, last: words.length - 1, tail: "" };
  const pairs = [];
  let inner = root;
  const open = (marks) => pairs.push((inner = { ...marks, parent: inner, first: -1, tail: "" }));
  for (const mark of segment.marks.toReversed()) {
    if (mark.partner.start < segment.start) open({ closing: mark });
  }
  for (const mark of segment.marks) {
    if (mark.kind === "open") open({ opening: mark });
    else [inner.closing, inner] = [mark, inner.parent];
  }

  const owners = words.map(() => root);
  const placed = [root];
  // A pair that goes on in another segment must have the words at that edge.
  const isWhole = (pair) => Boolean(pair.opening && pair.closing);
  for (const pair of pairs.sort((a, b) => isWhole(a) - isWhole(b))) {
    if (pair.parent.first < 0) continue;
    const [start, end] = [pair.opening?.end ?? -1, pair.closing?.start ?? Infinity];
    [pair.first, pair.last] = best(sentence, start, end, (at) => owners[at] === pair.parent);
    if (pair.first < 0) {
      pair.parent.tail = bareMarks(sentence, start, end) + pair.parent.tail;
    } else {
      owners.fill(pair, pair.first, pair.last + 1);
      placed.push(pair);
    }
  }
  for (const { first, last, opening, closing, tail } of placed) {
    words[first][0].before += opening?.text ?? "";
    words[last].at(-1).after = tail + (closing?.text ?? "") + words[last].at(-1).after;
  }
}

/** A pair with no words. Empty tags and links do no harm, but "****" would. */
function bareMarks({ segment, dropped }, start, end) {
  const matters = ({ text, partner }) =>
    partner.start < segment.start ||
    partner.start >= segment.end ||
    Math.max(text.length, partner.text.length) > 2;
  const bare = segment.marks.filter((mark) => start <= mark.end && mark.start <= end);
  dropped.push(...bare.filter((mark) => !matters(mark)));
  return bare
    .filter(matters)
    .map((mark) => mark.text)
    .join("");
}

/** The run of free words that best translates a stretch of the line; or -1 twice. */
function best(sentence, start, end, isFree) {
  const { segment, words } = sentence;
  const inside = segment.tokens.map((token) => start <= token.start && token.start < end);
  const held = segment.chars.filter((char, at) => inside[at] && char !== " ");
  const [leads, trails] = [held[0], held.at(-1)].map((edge) => /[\p{P}\p{S}]/u.test(edge ?? ""));
  const hasAll = segment.chars.every((char, at) => inside[at] || " .!?。！？".includes(char));
  const share = hasAll ? () => 1 : shares(sentence, inside);
  let [found, most, first, total] = [[-1, -1], -Infinity, -1, -Infinity];
  words.forEach((word, last) => {
    const counts = isWord(word) || leads || trails;
    const gain = counts ? sum(word.map(share)) / word.length - SHARE : -0.01;
    const mayStart = start < 0 ? last === 0 : isWord(word) || leads || end === Infinity;
    if (mayStart && total < 1e-6) [first, total] = [last, 0];
    total = isFree(last) ? total + gain : -Infinity;
    if (total > most + 1e-6 && (last === words.length - 1 || end < Infinity)) {
      [found, most] = [[first, last], total];
    }
  });
  return found;
}

/** How much a token owes to the marked characters. With no attention, position decides. */
function shares({ segment, written, links }, inside) {
  const isMarked = (_, at) => inside[segment.chars[at] === " " ? at + 1 : at];
  const marked = new Set(links?.sources.filter(isMarked));
  const rows = links?.weights.map((row) => sum(row.filter((_, piece) => marked.has(piece))));
  return (token) => {
    if (token.span) return inside[segment.tokens.indexOf(token.span)] ? 2 : -2;
    if (links) return rows[links.targets[token.origin]] ?? 0;
    const middle = ((2 * written.indexOf(token) + 1) * inside.length) / (2 * written.length);
    return Number(inside[Math.floor(middle)]);
  };
}

/** Weights whose rows sum to 1, and the piece of each source and target character. */
function linksOf(segment, { text, alignment }) {
  if (!alignment?.weights.some((row) => row.some(Boolean))) return null;
  const columns = alignment.sourceEnds.map((_, at) => sum(alignment.weights.map((row) => row[at])));
  const weights = alignment.weights.map((row) => {
    const balanced = Array.from(row, (weight, at) => (weight * weight) / (columns[at] + 1e-9));
    const total = sum(balanced) + 1e-9;
    return balanced.map((weight) => weight / total);
  });
  const sources = piecesOf(segment.chars, alignment.sourceEnds);
  return { weights, sources, targets: piecesOf([...text], alignment.targetEnds) };
}

/** Before the same letter, else the first; in Chinese, after the text, as in "文件(&F)". */
function placeAccelerator({ segment, written, words }) {
  const { accelerator } = segment;
  const wanted = segment.tokens.find((token) => token.start >= accelerator.end)?.text ?? "";
  const letters = written.filter(({ span, text }) => !span && lower(text) !== text.toUpperCase());
  if (letters[0] === written[0] && /^\p{Lu}/u.test(segment.tokens[0].text)) {
    written[0].text = written[0].text.toUpperCase();
  }
  const letter = letters.find((token) => lower(token.text) === lower(wanted)) ?? letters[0];
  if (letter) letter.before += accelerator.text;
  else
    (words.findLast(isWord) ?? written).at(-1).after +=
      `(${accelerator.text}${wanted.toUpperCase()})`;
}
