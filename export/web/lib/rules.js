// The text rules for a model: this library's, with what the model was trained with.
//
// This mirrors kerasnmt/text/rules.py, which explains it.
import TABLE from "./rule-table.js";

const compiled = new Map();

function compile(pattern, flags) {
  if (!compiled.has(flags)) compiled.set(flags, new Map());
  const known = compiled.get(flags);
  if (!known.has(pattern)) known.set(pattern, new RegExp(pattern, flags));
  return known.get(pattern);
}

/** Every match of one of the rules' patterns, each with its `end`. An empty pattern has none. */
export function matches(pattern, text) {
  if (!pattern) return [];
  const regex = compile(pattern, "gu");
  const found = [];
  for (let match; (match = regex.exec(text));) {
    match.end = regex.lastIndex;
    if (match[0]) found.push(match);
    else regex.lastIndex += text.codePointAt(match.end) > 0xffff ? 2 : 1;
  }
  return found;
}

/** The match that begins at an offset, or null. */
export function matchAt(pattern, text, at = 0) {
  if (!pattern) return null;
  const regex = Object.assign(compile(pattern, "yu"), { lastIndex: at });
  const match = regex.exec(text);
  return match && Object.assign(match, { end: regex.lastIndex });
}

export const matchAll = (pattern, text) => pattern && matchAt(`(?:${pattern})$`, text);
export const occurs = (pattern, text) => compile(pattern, "u").test(text);

/** Lower case of equal length: "İ" alone would become two characters. */
export const lower = (text) => text.replaceAll("İ", "i").toLowerCase();

/** With ASCII for its full-width forms. */
export const narrow = (text) =>
  text.replace(/[！-～]/g, (char) => String.fromCharCode(char.charCodeAt(0) - 0xfee0));

export const byteLength = (text) => new TextEncoder().encode(text).length;

/** The number of code points before a UTF-16 offset. */
export const points = (text, end) => [...text.slice(0, end)].length;

export function rulesOf(info) {
  const trained = trainedWith(info);
  const [source, target] = trained.languages?.length
    ? trained.languages
    : [info.source, info.target].map(languageTag);
  const rules = {
    ...TABLE.general,
    ...forLanguage(TABLE.sources, source),
    ...forLanguage(TABLE.targets, target),
    own_patterns: trained.own_patterns ?? "",
    acronyms: trained.acronyms ?? [],
    reads_times: trained.reads_times ?? false,
    symbols: trained.symbols ?? null,
  };
  if (!info.lower_capitals) rules.cases = trained.cases ?? [];
  if (trained.reads_brackets) {
    rules.marks = rules.marks.map((one) =>
      one.prose ? { ...one, soft: true, reserved: "" } : one,
    );
  }
  if (!info.split_sentences) rules.stop = "";
  if (rules.myriads === rules.target_myriads) {
    [rules.amount, rules.unconverted, rules.date] = [rules.in_words, "", ""];
  }
  if (rules.date && rules.months.length) rules.times = rules.hours;
  else rules.date = "";

  const [ours, theirs] = [source, target].map((tag) => forLanguage(SEPARATORS, tag) ?? "");
  rules.separators = theirs && theirs !== ours ? ours : "";
  rules.target_separators = theirs || ".,";
  const spaced = /\s/.test(ours) ? rules.spaced_number : "";
  const spans = [rules.own_patterns, rules.date, rules.amount, spaced, rules.spans];
  rules.spans = info.placeholders ? spans.filter(Boolean).join("|") : "";
  return rules;
}

const SEPARATORS = Object.fromEntries(
  Object.entries(TABLE.separators).flatMap(([both, tags]) => tags.split(" ").map((t) => [t, both])),
);

const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
const forLanguage = (table, tag) => own(table, tag) ?? own(table, tag.split("-")[0]);

function languageTag(label) {
  const [code, ...rest] = label.toLowerCase().split(/[-_]/, 2);
  return [own(TABLE.aliases, code) ?? code, ...rest].join("-");
}

/** Release 2 stored all its rules, in which what is the model's own must be found. */
function trainedWith({ rules: stored = {}, span_pattern: spans }) {
  if (!stored.marks) return stored;
  const { first_of_release_2: first, acronyms_of_release_2: acronyms } = TABLE.general;
  return {
    own_patterns: spans.slice(0, Math.max(0, spans.lastIndexOf(first))),
    acronyms: matches(acronyms, stored.cases.at(-1)?.word ?? "")[0]?.[1].split("|"),
    reads_brackets: stored.marks.some((mark) => mark.soft),
    cases: stored.cases,
  };
}
