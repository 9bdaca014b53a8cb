// The terms that an export holds. This mirrors kerasnmt/text/glossary.py, which explains it.
import { lower, matches, points } from "./rules.js";
import { token } from "./tokens.js";

const startsUpper = (text) => /^\p{Lu}/u.test(text);

export class Glossary {
  #exact = new Map();
  #anyCase = new Map();
  #labels = new Map();
  #lengths = new Map(); // of the terms that begin with each character

  constructor(terms) {
    for (const [term, translation] of Object.entries(terms)) {
      const lowered = lower(term);
      this.#exact.set(term, translation);
      const isCapitals = term === term.toUpperCase() && term !== lowered;
      const table = startsUpper(term) && startsUpper(translation) ? this.#labels : this.#anyCase;
      if (!isCapitals && !table.has(lowered)) table.set(lowered, translation);
      this.#lengths.set(lowered[0], (this.#lengths.get(lowered[0]) ?? new Set()).add(term.length));
    }
  }

  /** The line's terms, longest first, and the spans that no term covers. */
  apply(line, spans, rules) {
    if (!this.#exact.size) return spans;
    const inside = new Uint8Array(line.length + 1);
    for (const { index, end } of matches(`(?:${rules.in_word})+`, line)) {
      inside.fill(1, index + 1, end);
    }
    for (const { start, end } of spans) inside.fill(0, start, end + 1).fill(1, start + 1, end);
    const lowered = lower(line);
    const terms = [];
    for (let start = 0; start < line.length; start++) {
      for (const length of (!inside[start] && this.#lengths.get(lowered[start])) || []) {
        const end = start + length;
        const text = this.#translation(line.slice(start, end), lowered.slice(start, end));
        if (text && inside[end] === 0) {
          terms.push({ ...token("span", start, end, text), isTerm: true });
        }
      }
    }
    const size = ({ start, end }) => points(line.slice(start, end));
    const taken = new Uint8Array(line.length);
    return [...terms.sort((a, b) => size(b) - size(a)), ...spans].filter(
      ({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end),
    );
  }

  #translation(text, lowered) {
    const label = text === lowered ? undefined : this.#labels.get(lowered);
    return this.#exact.get(text) ?? label ?? this.#anyCase.get(lowered);
  }
}

/** Whether a text has each as often as it is listed, perhaps with a capital or short ending. */
export function holdsTerms(text, translations, rules) {
  const rest = new Uint8Array(text.length + 1); // from inside a word, how far it goes on
  for (const { index, end } of matches(`(?:${rules.in_word}){1,200}`, text)) {
    for (let at = index + 1; at < end; at++) rest[at] = end - at;
  }
  return translations.every((term) => {
    const spellings = [term, term[0].toUpperCase() + term.slice(1)];
    const longestEnding = points(term) > 3 ? 2 : 0;
    const holds = (inWord, at) =>
      !inWord &&
      spellings.some((one) => text.startsWith(one, at)) &&
      rest[at + term.length] <= longestEnding;
    return rest.filter(holds).length >= translations.filter((one) => one === term).length;
  });
}
