// From what the model wrote for a part to what the user reads, with every span there once.
//
// This mirrors kerasnmt/text/restore.py. A cell is { text, origin, isSpan }: one character or one
// whole span, and which character of the model's text it stands for, if any.
import { isCapitals, least } from "./parts.js";

const WIDE_PUNCTUATION = "，；：、。！？";
const PUNCTUATION = `,;:.!?${WIDE_PUNCTUATION}`;
const CLAUSE_MARKS = ",;:，；：、";
const COMMA_FOR_STOP = new Map([
  [".", ","],
  ["。", "，"],
]);

const isAscii = (char) => char < "\x80";

/** The cells of the part itself, with each span in the place of its placeholder. */
export function sourceCells(part, info) {
  let count = 0;
  return part.chars.map((char, origin) => ({
    text: (char === info.placeholders[0] && part.spans[count++]) || char,
    origin,
  }));
}

/** The cells of the translation, and the spans that the model dropped and that were put back. */
export function finish(part, written, info) {
  const capitals = isCapitals(part, info);
  const missing = new Map(part.spans.map((_, index) => [info.placeholders[index], index]));
  const chars = [...written];
  const cells = [];
  chars.forEach((char, origin) => {
    if (missing.has(char)) {
      cells.push({ text: part.spans[missing.get(char)], origin, isSpan: true });
      missing.delete(char);
    } else if (info.placeholders.includes(char)) {
      // Repeated or invented: it goes, and leaves no space hanging.
      const following = chars[origin + 1] ?? " ";
      if (cells.at(-1)?.text === " " && ` ${PUNCTUATION}`.includes(following)) cells.pop();
    } else if (cells.length || char !== " ") {
      cells.push({ text: capitals ? char.toUpperCase() : char, origin });
    }
  });
  const restored = [...missing.values()].map((index) => part.spans[index]);
  if (!cells.length) {
    return { cells: sourceCells(part, info).map(({ text }) => ({ text })), restored };
  }

  // The model takes every part for a sentence, and closes it.
  const last = part.chars.at(-1);
  if (part.continues && !".!?。！？".includes(last) && COMMA_FOR_STOP.has(cells.at(-1).text)) {
    const { text, origin } = cells.pop();
    if (CLAUSE_MARKS.includes(last)) cells.push({ text: COMMA_FOR_STOP.get(text), origin });
  }

  const places = part.chars.flatMap((char, at) => (char === info.placeholders[0] ? [at] : []));
  for (const index of missing.values()) {
    putBack(cells, part.spans[index], places[index], part.chars.length, info);
  }
  return { cells: keptApart(cells), restored };
}

/** What goes between two parts of a line. Even in Chinese, "3" and "5" must not become "35". */
export function separator(left, right, info) {
  if (!left || !right) return "";
  return info.target_spaces || (isAscii(left.at(-1)) && isAscii(right[0])) ? " " : "";
}

/** Insert a dropped span between words, about as far along as it stood in the source. */
function putBack(cells, span, place, length, info) {
  const opensGap = (cell, at) =>
    !cell.isSpan &&
    ` ${at === cells.length - 1 ? PUNCTUATION : WIDE_PUNCTUATION}`.includes(cell.text);
  const gaps = [0, ...cells.flatMap((cell, at) => (opensGap(cell, at) ? [at] : [])), cells.length];
  const at = least(gaps, (gap) => Math.abs(gap * (length - 1) - place * cells.length));
  const inserted = [{ text: span, isSpan: true }];
  if (at > 0 && (info.target_spaces || isAscii(cells[at - 1].text.at(-1)))) {
    inserted.unshift({ text: " " });
  }
  if (at === 0 && cells.length && (info.target_spaces || isAscii(cells[0].text[0]))) {
    inserted.push({ text: " " });
  }
  cells.splice(at, 0, ...inserted);
}

/** Put a space where a span would otherwise fuse with a digit or another span. */
function keptApart(cells) {
  return cells.flatMap((right, at) => {
    const left = cells[at - 1];
    if (!left || !(left.isSpan || right.isSpan)) return [right];
    const fuses = left.isSpan && right.isSpan ? /^[A-Za-z0-9]{2}$/ : /^[0-9]{2}$/;
    return fuses.test(left.text.at(-1) + right.text[0]) ? [{ text: " " }, right] : [right];
  });
}
