// Runs of symbols that a model never learned. This mirrors kerasnmt/text/symbols.py.
import { matchAt, matches } from "./rules.js";
import { token } from "./tokens.js";

const SPAN = "\ufffa";

export const isLearned = (run, rules) =>
  rules.symbols ? rules.symbols.includes(run) : Boolean(matchAt(rules.usual_run, run));

/** Make a token of each name and unknown run, together with the spans that touch it. */
export function carry(tokens, masked, ends, rules) {
  const carried = new Uint8Array(masked.length);
  const chars = masked.split("");
  const apart = chars.map((char, at) => (ends.has(at + 1) ? "\n" : char)).join("");
  for (const { index, end } of matches(rules.name, apart)) {
    carried.fill(1, index, end);
    chars.fill(SPAN, index, end);
  }
  const view = chars.join("");
  const stops = new Map();
  for (const { 0: run, 1: isRead, index: start, end } of matches(rules.run, view)) {
    if (isRead || isLearned(run, rules)) continue;
    if (matchAt(rules.stop, view, start)?.end === end || ends.has(end)) {
      stops.set(start, end);
    } else {
      const spaces = view.endsWith(`${SPAN} `, start) && view.startsWith(` ${SPAN}`, end) ? 1 : 0;
      carried.fill(1, start - spaces, end + spaces);
    }
  }
  return joined(tokens, carried, stops, view);
}

function joined(tokens, carried, stops, view) {
  const groups = [];
  let stopEnd = 0;
  for (const next of tokens) {
    const last = groups.at(-1);
    const goesOn = last && !stops.has(next.start) && joins(last.at(-1), next, carried);
    if (next.start < stopEnd || goesOn) last.push(next);
    else groups.push([next]);
    stopEnd = stops.get(next.start) ?? stopEnd;
  }
  return groups.map((group) => {
    const [{ start }, { end }] = [group[0], group.at(-1)];
    if (!stops.has(start) && !carried[start] && group.length === 1) return group[0];
    const kind = view.slice(start, end).includes(SPAN) ? "span" : "standalone";
    return token(
      stops.has(start) ? "stop" : kind,
      start,
      end,
      group.map((one) => one.text).join(""),
    );
  });
}

function joins(left, { kind, start }, carried) {
  if (carried[start]) return carried[start - 1] || left.kind === "span";
  return carried[start - 1] && ["span", "standalone"].includes(kind);
}
