// Calling the model for a segment, and again in pieces where the first try falls short.
//
// This mirrors kerasnmt/translating/retries.py. A call is { segment, best, coverage, terms }, and
// has no `best` if the model is not needed.
import { coverage } from "./coverage.js";
import { holdsTerms } from "./glossary.js";
import { matches } from "./rules.js";
import { cut, endNear, middle, needsModel, textOf, withTermsRead } from "./segments.js";

export const Status = { COMPLETE: 0, SOURCE_TOO_LONG: 1, OUTPUT_LIMIT: 2, INVALID_INPUT: 3 };

const LEAST_WORDS_TO_RETRY = 4;

const loss = (calls) => calls.reduce((sum, call) => sum + (call.coverage?.suspect.size ?? 0), 0);

/** The calls that translate a segment. */
export async function translate(engine, segment) {
  // A model that reads a glossary's term, and chooses the same translation, gets its grammar.
  const [plain, terms] = withTermsRead(segment);
  const own = terms.length ? { ...(await ask(engine, plain)), terms } : null;
  return own && accepts(own, own.best) ? [own] : withRetries(engine, segment);
}

export function accepts({ segment, terms }, { text, status }) {
  return !terms || (status === Status.COMPLETE && holdsTerms(text, terms, segment.line.rules));
}

async function ask(engine, segment) {
  const best = await engine.translate(textOf(segment));
  return { segment, best, coverage: coverage(segment, best) };
}

/** One call, or those for the segment's pieces if they lose less. */
async function withRetries(engine, segment) {
  if (!needsModel(segment)) return [{ segment }];
  const call = await ask(engine, segment);
  const { missing, suspect } = call.coverage;
  if (!suspect.size || !segment.line.info.split_sentences) return [call];
  const first = Math.min(...(missing.size ? missing : suspect));
  const at = overflows(call) ? middle(segment.chars) : endNear(segment, first, missing.size > 0);
  const second = [];
  for (const piece of at ? cut(segment, at) : [])
    second.push(...(await withRetries(engine, piece)));
  return second.length && isBetter(second, call) ? second : [call];
}

/** Separate clauses may hold every word and make no sense, which lowers their score. */
function isBetter(second, first) {
  const hasStop = endNear(first.segment, 0, false);
  const isFluent = hasStop || second.every(({ best }) => !best || best.score >= first.best.score);
  return overflows(first) || (isFluent && loss(second) < loss([first]));
}

function overflows({ segment, best }) {
  if (best.status !== Status.OUTPUT_LIMIT) return best.status === Status.SOURCE_TOO_LONG;
  const words = matches(segment.line.rules.word, textOf(segment));
  return words.length + segment.spans.length >= LEAST_WORDS_TO_RETRY;
}
