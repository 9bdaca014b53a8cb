// The two panes: translating as the user types, and showing what the worker sends.
import { diagram } from "./diagram.js";
import { firstText, keep } from "./draft.js";
import { $, element, IS_SERVED, percent, RETRY_MS, Watchdog } from "./elements.js";
import { MarkedText, markedWords } from "./marked.js";
import { isPassing } from "./remote.js";

const MAX_CHARACTERS = 100_000;
const MAX_LISTED = 8;
const MAX_FLOWING = 40; // sentences
const NOTES = {
  1: "The text is longer than this model reads, so not all of it is translated.",
  2: "The translation reached the model’s limit, and may be cut short.",
  3: "The model could not read part of the text, which is left as it was.",
};
const EMPTY = { progress: 1, sentences: [], sources: [], candidates: [] };

const [source, target, marks, copy] = ["source", "target", "marks", "copy"].map($);
const translation = new MarkedText(target, "u");
// A text field cannot hold marks, so they lie behind it, on an invisible copy of its text.
const backdrop = new MarkedText(marks, "mark");
const watchdog = new Watchdog(() => {
  $("notes").textContent = "The server does not answer. The page is still waiting for it.";
});

let model;
let asked = {};
let drawn;
let following = true; // whether the target scrolls to the caret's sentence
let retry;
let failureListener;

/** Translate with another model from now on. With `swap`, a finished translation becomes the source. */
export function use(next, { swap }) {
  if (swap && !copy.disabled) keep((source.value = target.textContent));
  model?.close();
  model = next;
  show(EMPTY);
  update();
}

export function onFailure(listener) {
  failureListener = listener;
}

/** Whatever changes the translation goes through here, which is what keeps Copy from stale text. */
function update(choice) {
  target.ariaBusy = "true";
  copy.disabled = true;
  copy.textContent = "Copy";
  $("copying").textContent = "";
  $("work").value = 0; // an indeterminate bar would be animated on the main thread
  ask(choice);
}

function ask(choice) {
  following = true;
  send(choice);
}

function send(choice) {
  clearTimeout(retry);
  if (IS_SERVED) watchdog.start();
  const backward = source.selectionDirection === "backward";
  asked = { text: source.value, caret: backward ? source.selectionStart : source.selectionEnd };
  if (asked.text.length <= MAX_CHARACTERS) return model.translate({ ...asked, choice }, show, fail);
  const message = `This page takes ${MAX_CHARACTERS.toLocaleString("en")} characters at a time.`;
  model.translate({ text: "", caret: 0 }, () => fail({ message }), fail);
}

function fail(failure) {
  show({ ...EMPTY, failure });
}

/** A view with a `failure` still has the sentences that were finished before it. */
function show(view) {
  const { failure, sentences } = view;
  const finished = view.progress === 1;
  watchdog.stop();
  if (IS_SERVED && !(finished && view.candidates)) watchdog.start();
  translation.show(sentences);
  target.classList.toggle("long", sentences.length > MAX_FLOWING);
  target.ariaBusy = String(!finished);
  copy.disabled = !finished || failure || !sentences.some((stretches) => stretches.join("").trim());
  $("work").value = view.progress;
  $("notes").textContent = failure ? `Cannot translate. ${failure.message}` : notes(view).join("\n");
  $("doubtful").hidden = !markedWords(sentences).length;
  showMissing(view.sources);
  $("time").textContent = !view.milliseconds
    ? ""
    : `${Math.ceil(view.milliseconds)} ms` +
      (view.confidence === null ? "" : ` · confidence ${percent(view.confidence)}`);
  showCandidates(view.candidates);
  showDiagram(view.words);
  showCurrent(sentences.length > 1 && target.children[view.current]);
  if (!failure) return;
  if (isPassing(failure)) retry = setTimeout(send, RETRY_MS);
  failureListener?.(failure);
}

function listed(words) {
  const more = words.length > MAX_LISTED ? `, and ${words.length - MAX_LISTED} more` : "";
  return words.slice(0, MAX_LISTED).join(", ") + more;
}

function notes({ statuses = [], restored = [], added = [], confidence }) {
  return [
    ...statuses.map((status) => NOTES[status]),
    restored.length && `Left out by the model and put back: ${listed(restored)}`,
    added.length && `Added by the model, and not in the source: ${listed(added)}`,
    (confidence ?? 1) < model.info.doubtful_sentence && "The model is unsure of this translation.",
  ].filter(Boolean);
}

function showMissing(lines) {
  backdrop.show(lines);
  marks.scrollTop = source.scrollTop;
  const words = listed([...new Set(markedWords(lines))]);
  // A screen reader speaks the note whenever it is set.
  if ($("missing-words").textContent !== words) $("missing-words").textContent = words;
  $("missing").hidden = !words;
}

function showCurrent(sentence) {
  target.querySelector(".current")?.classList.remove("current");
  if (!sentence) return;
  sentence.classList.add("current");
  if (!following) return;
  // Unlike `scrollIntoView`, this leaves the page itself where it is.
  const [inner, outer] = [sentence, target].map((one) => one.getBoundingClientRect());
  if (inner.bottom > outer.bottom) target.scrollTop += Math.ceil(inner.bottom - outer.bottom);
  else if (inner.top < outer.top) target.scrollTop += inner.top - outer.top;
}

/** Without a list, the old one stays in its place, out of use, until the new one comes. */
function showCandidates(candidates) {
  const row = $("candidates");
  row.inert = !candidates;
  if (!candidates) return;
  const hadFocus = row.contains(document.activeElement);
  const buttons = candidates.map(({ text, chosen }) =>
    element("button", { ariaPressed: String(chosen), onclick: () => update(text) }, [text]),
  );
  row.replaceChildren(...(buttons.length > 1 ? buttons : []));
  if (hadFocus) row.querySelector("[aria-pressed=true]")?.focus();
}

function showDiagram(words) {
  const key = JSON.stringify(words);
  if (key === drawn) return;
  drawn = key;
  $("alignment").hidden = !words;
  $("diagram").replaceChildren(...(words ? [diagram(words, model.info)] : []));
}

copy.addEventListener("click", async () => {
  const text = target.textContent;
  try {
    await navigator.clipboard.writeText(text);
    $("copying").textContent = "";
    if (!copy.disabled && text === target.textContent) copy.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(target);
    $("copying").textContent = "The browser refused the clipboard. Copy the selected text by hand.";
  }
});
source.addEventListener("input", () => {
  update();
  keep(source.value);
});
source.addEventListener("scroll", () => (marks.scrollTop = source.scrollTop), { passive: true });
document.addEventListener("selectionchange", () => {
  const moved = ![source.selectionStart, source.selectionEnd].every((at) => at === asked.caret);
  if (model && document.activeElement === source && moved) ask();
});
for (const type of ["wheel", "pointerdown", "keydown"]) {
  target.addEventListener(type, () => (following = false), { passive: true });
}

source.value = firstText();
