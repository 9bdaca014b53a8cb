// The translation of a text that is being edited. Only new lines are read again, and only new
// sentences reach the model. It runs in the worker, and hands the page views that are ready to show.
import { nBest, translate } from "../lib/translator.js";
import { columnAfter, typedStretches } from "./typed.js";
import { byWords } from "./words.js";

const PENDING = "\uffff"; // a noncharacter, which stands for a sentence that has yet to be done
const VIEW_MS = 250;
const REREAD_PER_MS = 40; // characters; a view of a long line costs reading all of it again
const MAX_ROW = 200; // characters
const MAX_SENTENCES = 20_000;
const MAX_CANDIDATES = 8;
const MAX_CANDIDATE_LINE = 200;

const letMessagesIn = () => new Promise((resume) => setTimeout(resume));

export class Session {
  #engine;
  #sentences = new Map();
  #lines = new Map();

  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * Views of a text's translation as it grows. The last ones have `progress` 1. If a server fails,
   * the last has its `failure`, and the sentences that were translated before.
   *
   * `choice` is a candidate to use for the line at the caret, as long as that line stays.
   */
  async *views({ text, caret, choice }, signal) {
    await letMessagesIn();
    signal.throwIfAborted();
    if (this.#sentences.size > MAX_SENTENCES) this.#sentences.clear();
    const lines = text.split("\n");
    const before = text.slice(0, caret).split("\n");
    const place = { row: before.length - 1, typed: before.at(-1) };
    const unfinished = new Map();
    const shown = (progress) => {
      const entries = lines.map((line) => this.#lines.get(line) ?? unfinished.get(line));
      return view(lines, entries, place, progress);
    };

    const work = { spent: 0, signal, failure: undefined };
    let read = 0;
    for (const line of lines) {
      while (!this.#lines.has(line)) {
        const { entry, share } = await this.#attempt(line, work);
        (share === 1 ? this.#lines : unfinished).set(line, entry);
        if (share === 1 || work.failure) break;
        yield shown((read + share * line.length) / text.length);
        work.spent = 0;
      }
      read += line.length + 1;
    }
    signal.throwIfAborted();
    if (work.failure) {
      const last = { ...shown(1), candidates: [], failure: work.failure };
      const hasText = last.sentences.flat().some((text) => /[^\s…]/.test(text));
      return yield hasText ? last : { ...last, sentences: [] };
    }
    this.#lines = new Map(lines.map((line) => [line, this.#lines.get(line)]));

    const line = lines[place.row];
    const entry = this.#lines.get(line);
    const chosen = entry.candidates?.find((candidate) => candidate.text === choice);
    if (chosen) Object.assign(entry, prepared(chosen, line));
    const n = Math.min(this.#engine.info.n_best ?? 0, MAX_CANDIDATES);
    if (!entry.candidates && n > 1 && line.trim() && line.length <= MAX_CANDIDATE_LINE) {
      yield shown(1);
      await letMessagesIn();
      signal.throwIfAborted();
      // Candidates come without alignments, so the first is the translation that has them.
      const engine = {
        info: this.#engine.info,
        translate: (sentence) => this.#sentences.get(sentence)?.found ?? this.#engine.translate(sentence, signal),
        nBest: (sentence) => this.#engine.nBest(sentence, signal),
      };
      const found = await nBest(engine, line, n).catch((error) => noteFailure(error, work));
      const others = found?.filter((one) => one.text !== entry.translation.text);
      entry.candidates = others && [entry.translation, ...others];
    }
    const candidates = (entry.candidates ?? []).map((one) => ({
      text: one.text,
      chosen: one === entry.translation,
    }));
    yield { ...shown(1), candidates, failure: work.failure };
  }

  /** Translate a line until it is time for a view. `share` is how much of it is done. */
  async #attempt(line, work) {
    const limit = VIEW_MS + line.length / REREAD_PER_MS;
    let [asked, pending, took] = [0, 0, 0];
    const answer = async (sentence) => {
      asked++;
      if (!this.#sentences.has(sentence) && work.spent <= limit && !work.failure) {
        await this.#search(sentence, work).catch((error) => noteFailure(error, work));
      }
      if (!this.#sentences.has(sentence)) {
        pending++;
        return { text: PENDING, score: 0, status: 0, alignment: null };
      }
      const { found, ms } = this.#sentences.get(sentence);
      took += ms;
      return found;
    };
    const translation = await translate({ info: this.#engine.info, translate: answer }, line);
    if (!pending) return { entry: { ...prepared(translation, line), took }, share: 1 };
    const text = work.failure
      ? translation.text.replaceAll(PENDING, "…")
      : translation.text.split(PENDING)[0];
    const entry = { ...prepared({ text, doubtful: translation.doubtful }, line), took };
    return { entry, share: 1 - pending / asked };
  }

  async #search(sentence, work) {
    await letMessagesIn();
    work.signal.throwIfAborted();
    const start = performance.now();
    const found = await this.#engine.translate(sentence, work.signal);
    const ms = performance.now() - start;
    this.#sentences.set(sentence, { found, ms });
    work.spent += ms;
  }
}

/** A server's error has a status, and spoils nothing that is done. Any other ends the work. */
function noteFailure(error, work) {
  if (!error.status) throw error;
  work.failure = { message: error.message, status: error.status };
}

/**
 * A line's translation cut into sentences, each a list of stretches: sure, doubtful, sure, … The
 * `typed` line is cut in the same way at its missing words.
 */
function prepared(translation, typed) {
  const { text, doubtful = [], alignments = [] } = translation;
  const chars = [...text];
  const edges = doubtful.flat();
  const cuts = [0];
  for (const { targetRanges } of alignments.slice(1)) {
    cuts.push(Math.max(cuts.at(-1), targetRanges[0]?.[0] ?? 0));
  }
  let next = 0;
  const sentences = cuts.map((from, at) => {
    const to = cuts[at + 1] ?? chars.length;
    const stops = next % 2 ? [from, from] : [from]; // a doubtful word may go on across a cut
    while (next % 2 ? edges[next] <= to : edges[next] < to) stops.push(edges[next++]);
    return stops.map((stop, index) => chars.slice(stop, stops[index + 1] ?? to).join(""));
  });
  return { translation, sentences, source: typedStretches(typed, translation) };
}

/** What the page shows of some lines. One that is not ready is left empty. */
function view(lines, entries, place, progress) {
  const sentences = [];
  let focus = {};
  for (const [row, entry] of entries.entries()) {
    if (row) sentences.push(["\n"]);
    if (row <= place.row && entry?.translation.text !== "") {
      const { source, alignments } = entry?.translation ?? {};
      const column = row === place.row && source ? columnAfter(place.typed, source) : Infinity;
      const at = Math.max(0, alignments?.findLastIndex((one) => startOf(one) <= column) ?? 0);
      focus = alignments ? { current: sentences.length + at, entry, at } : {};
    }
    for (const sentence of entry?.sentences ?? []) sentences.push(sentence);
  }
  const alignment = focus.entry?.translation.alignments[focus.at];
  const done = entries.filter(Boolean).map((entry) => entry.translation);
  const confidences = done.map((one) => one.confidence).filter((one) => one != null);
  return {
    progress,
    sentences,
    sources: upToLastMark(lines.map((line, row) => entries[row]?.source ?? [line])),
    current: focus.current,
    // A model with a fixed context gives zeros.
    words: alignment?.weights[0]?.some(Boolean) && byWords(focus.entry.translation, alignment),
    statuses: [...new Set(done.map((one) => one.status))],
    restored: done.flatMap((one) => one.restored ?? []),
    added: done.flatMap((one) => one.added ?? []),
    confidence: confidences.length ? confidences.reduce((a, b) => Math.min(a, b)) : null,
    milliseconds: entries.reduce((sum, entry) => sum + (entry?.took ?? 0), 0),
  };
}

/** Text that comes well after the last mark moves none, and each key would lay it out again. */
function upToLastMark(lines) {
  const kept = lines.slice(0, lines.findLastIndex((stretches) => stretches.length > 1) + 1);
  const last = kept.pop();
  return last ? [...kept, last.with(-1, last.at(-1).slice(0, MAX_ROW))] : [];
}

function startOf({ sourceRanges }) {
  return sourceRanges[0]?.[0] ?? Infinity;
}
