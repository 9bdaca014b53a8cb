// From a line to its tokens: characters, spans and marks.
//
// This mirrors kerasnmt/text/lexer.py, which explains it.
import { Glossary } from "./glossary.js";
import { Numbers } from "./numbers.js";
import { matchAt, matches, rulesOf } from "./rules.js";
import { carry, isLearned } from "./symbols.js";
import { character, token } from "./tokens.js";

const MOST_OPEN = 200;
const IN_MESSAGE = { reserved: "{}#" };
const MASKS = { boundary: "\n", space: " ", span: "\ufffa", open: "\ufff9" };

/** Runs the rules for a model on lines in normal form. */
export class Lexer {
  #glossary;

  constructor(info) {
    this.info = info;
    this.rules = rulesOf(info);
    this.#glossary = new Glossary(info.glossary ?? {});
  }

  read(text) {
    const { info, rules } = this;
    const protects = Boolean(info.placeholders);
    const line = { text, info, rules, sentenceEnds: new Set(), reserved: "" };
    const scan = new Scan(text);
    const plain = matchAt(rules.plain, text);
    const isPlain = plain && (!plain[1] || isLearned(plain[1], rules));
    if (protects && !isPlain) scan.takeMessages(rules);
    const { spans, times } = this.#spans(scan.view);
    scan.protect(this.#glossary.apply(scan.view, spans, rules));
    if (isPlain) return { ...line, tokens: scan.tokens() };

    if (protects) scan.takeEntities(rules);
    const applies = (rule) => protects || (["space", "hidden"].includes(rule.kind) && !rule.close);
    const used = rules.marks.filter((rule) => applies(rule) && scan.takeMarks(rule));
    for (const rule of used) if (rule.close) scan.pair(rule);
    let tokens = scan.tokens();
    const marks = tokens.filter((one) => one.rule);
    scan.mask(marks);
    const ends = new Set(info.split_sentences ? sentenceEnds(scan.view, rules) : []);
    const reserved = marks.filter((one) => one.kind !== "text").map((one) => one.rule.reserved);
    if (protects) {
      // An entity such as &apos; is read whatever it stands for, as a time is.
      scan.mask(tokens.filter((one) => one.kind === "span"));
      scan.mask(times);
      const isEntity = (one) => one.kind === "text" && one.end - one.start > one.text.length;
      scan.mask(tokens.filter(isEntity).map((one) => ({ ...one, text: "a" })));
      tokens = carry(tokens, scan.view, ends, rules);
      for (const { kind, end } of tokens) if (kind === "stop") ends.add(end);
    }
    return { ...line, tokens, sentenceEnds: ends, reserved: [...new Set(reserved)].join("") };
  }

  /** The spans, with numbers as the target writes them, and the times that the model reads. */
  #spans(view) {
    const { rules } = this;
    const found = new Map(matches(rules.spans, view).map(({ index, end }) => [index, end]));
    const times = [];
    for (const { 0: time, index: start, end } of found.size ? matches(rules.times, view) : []) {
      const inner = [...time].map((_, at) => start + at).filter((at) => found.has(at));
      if (!found.has(start) || found.get(inner.at(-1)) > end) continue;
      if (!rules.reads_times && /[^\0-\x7f]/.test(time)) continue;
      for (const at of inner) found.delete(at);
      if (rules.reads_times) times.push(token("span", start, end, ""));
      else found.set(start, end);
    }
    const numbers = new Numbers(view, rules);
    const spans = [...found].map((edges) => token("span", ...edges, numbers.rewritten(...edges)));
    return { spans: byStart(spans), times };
  }
}

/** The offset after each sentence's stop and closing marks, but for the last sentence's. */
function sentenceEnds(view, rules) {
  const stops = matches(rules.sentence_end, view).filter(({ end }) => end < view.length);
  const wrong = new Set(matches(rules.no_end, stops.length ? view : "").map(({ end }) => end));
  return stops.filter((stop) => !wrong.has(stop.index + 1)).map((stop) => stop.end);
}

const byStart = (tokens) => [...tokens].sort((a, b) => a.start - b.start);

/** What has been found in a line so far, and the `view` of it that the next rule gets. */
class Scan {
  #line;
  #marks = new Map();
  #spans = new Map();
  #taken;
  #inSpan;

  constructor(line) {
    this.#line = this.view = line;
    this.#taken = new Uint8Array(line.length);
    this.#inSpan = new Uint8Array(line.length + 1);
  }

  takeMessages(rules) {
    const found = [];
    let depth = 0;
    for (const match of matches(rules.message, this.view)) {
      if (match[1]) depth++;
      if (!depth || !match.slice(1).some(Boolean)) continue;
      found.push(this.#take(match[4] ? "span" : "boundary", match, IN_MESSAGE));
      if (match[3]) depth--;
    }
    this.mask(found);
  }

  protect(spans) {
    for (const span of spans) {
      if (this.#taken.subarray(span.start, span.end).includes(1)) continue;
      this.#spans.set(span.start, span);
      this.#inSpan.fill(1, span.start + 1, span.end);
    }
  }

  takeEntities({ entity, entities }) {
    const found = [];
    for (const match of matches(entity, this.view)) {
      const code = match[1] ? Number(match[1]) : parseInt(match[2] ?? "0", 16);
      const name = match[3] ?? `#${code}`;
      const listed = Object.hasOwn(entities, name);
      const text = listed ? entities[name] : String.fromCodePoint(code);
      if ((listed || (code <= 0xffff && /\p{L}/u.test(text))) && this.#isFree(match)) {
        const kind = text === " " ? "space" : text ? "text" : "hidden";
        found.push(Object.assign(this.#take(kind, match), { text }));
      }
    }
    this.mask(found);
  }

  takeMarks(rule) {
    const found = new Map();
    for (const [role, pattern] of Object.entries({ opens: rule.pattern, closes: rule.close })) {
      for (const match of pattern ? matches(pattern, this.view) : []) {
        if (this.#isFree(match)) found.set(match.index, this.#take(rule.kind, match, rule));
        if (found.get(match.index)?.end === match.end) found.get(match.index)[role] = true;
      }
    }
    this.mask(found.values(), Boolean(rule.close));
    return found.size > 0;
  }

  /** Join the rule's marks, but never across one half of an earlier rule's pair. */
  pair(rule) {
    const stack = [];
    for (const mark of byStart(this.#marks.values())) {
      if (mark.kind === "open") {
        stack.push(mark);
      } else if (mark.kind === "close") {
        stack.length = stack.lastIndexOf(mark.partner);
      } else if (mark.rule === rule) {
        const at = stack.findLastIndex((one) => one.partner || one.name === mark.name);
        if (mark.closes && at >= 0 && !stack[at].partner) {
          Object.assign(stack[at], { kind: "open", partner: mark });
          Object.assign(mark, { kind: "close", partner: stack[at] });
          stack.length = at;
        } else if (mark.opens && stack.length < MOST_OPEN) {
          stack.push(mark);
        }
      }
    }
  }

  tokens() {
    const line = this.#line;
    const tokens = [];
    for (let at = 0; at < line.length; at = tokens.at(-1).end) {
      const char = String.fromCodePoint(line.codePointAt(at));
      let found = this.#marks.get(at) ?? this.#spans.get(at);
      found ??= character(char, at);
      const other = found.partner;
      // An empty pair is one mark.
      if (other?.start > at && /^[ \ufffb]*$/.test(this.view.slice(found.end, other.start))) {
        found = token("standalone", at, other.end, line.slice(at, other.end), found.rule);
      }
      tokens.push(found);
    }
    return tokens;
  }

  mask(tokens, undecided = false) {
    let view = "";
    for (const { kind, start, end, text } of byStart(tokens)) {
      const char = undecided ? null : kind === "text" ? text : MASKS[kind];
      view += this.view.slice(view.length, start) + (char ?? "\ufffb").repeat(end - start);
    }
    this.view = view + this.view.slice(view.length);
  }

  /** A mark may cover whole spans, but not a part of one. */
  #isFree({ index, end }) {
    const dividesSpan = this.#inSpan[index] || this.#inSpan[end];
    return !dividesSpan && !this.#taken.subarray(index, end).includes(1);
  }

  #take(kind, { 1: name = "", index, end }, rule) {
    const mark = token(kind, index, end, this.#line.slice(index, end), rule);
    mark.name = name.toLowerCase();
    this.#marks.set(index, mark);
    this.#taken.fill(1, index, end);
    return mark;
  }
}
