// A line as the lexer leaves it: characters, spans and marks.
//
// This mirrors kerasnmt/text/tokens.py. A token is { kind, start, end, text, rule, partner,
// isTerm }, and its offsets count UTF-16 units. A line is { text, tokens, info, rules,
// sentenceEnds, reserved }.

export const token = (kind, start, end, text, rule) => ({ kind, start, end, text, rule });

export const character = (char, at) =>
  token(char === " " ? "space" : "text", at, at + char.length, char);

export const typed = (line, { start, end }) => line.text.slice(start, end);

/** Whether a run of symbols has a word directly before it, and one directly after it. */
export function touches({ text }, { kind, rule, start, end }) {
  const isWord = (char = "") => char < "\u0e00" && /\p{L}/u.test(char);
  const isRun = kind === "standalone" && !rule;
  return [isRun && isWord(text[start - 1]), isRun && isWord(text[end])];
}
