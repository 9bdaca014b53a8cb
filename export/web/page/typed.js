// Between a line as it was typed and its normal form, whose spaces and accents may differ.
// The two have the same visible characters in the same order, so places are found by counting those.

const VISIBLE = /[^\s\0\u2581]/;

const countVisible = (text) => [...text.normalize()].filter((char) => VISIBLE.test(char)).length;

/** Where the start of a typed line ends in that line's normal form. */
export function columnAfter(typed, source) {
  let left = countVisible(typed);
  const last = left ? [...source].findIndex((char) => VISIBLE.test(char) && !--left) : -1;
  return left ? Infinity : last + 1 + /\s$/.test(typed);
}

/** A typed line cut at its translation's missing words: plain, missing, plain, … */
export function typedStretches(typed, { source, missing = [] }) {
  if (!missing.length) return [typed];
  const places = placesIn(typed, source);
  const cuts = [0];
  for (const [start, end] of missing.toSorted(([a], [b]) => a - b)) {
    const inside = places.slice(start, end).filter(Boolean);
    if (!inside.length || inside.at(-1)[1] <= cuts.at(-1)) continue;
    cuts.push(Math.max(cuts.at(-1), inside[0][0]), inside.at(-1)[1]);
  }
  return cuts.map((cut, at) => typed.slice(cut, cuts[at + 1]));
}

/** For each code point of `source`, the start and end of what was typed for it; null for a space. */
function placesIn(typed, source) {
  // Normalisation joins a letter with its accents, and Korean letters into syllables.
  const clusters = typed.matchAll(/[^][\p{M}\u1160-\u11ff]*/gu);
  const visible = [...clusters].flatMap(({ 0: text, index }) =>
    Array(countVisible(text)).fill([index, index + text.length]),
  );
  let next = 0;
  return [...source].map((char) => (VISIBLE.test(char) ? visible[next++] : null));
}
