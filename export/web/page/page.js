// The page: opening a model, translating as the user types, and showing the result.
// What the user types and what a model holds reach the document only through `textContent`.
import { Engine } from "../lib/engine.js";
import { Status, translate } from "../lib/translator.js";
import { diagram } from "./diagram.js";
import { byWords } from "./words.js";

const MAX_MODEL_BYTES = 1e9;
const MAX_CHARACTERS = 100_000;
const MAX_DIAGRAMS = 12;
const NOTES = {
  [Status.SOURCE_TOO_LONG]:
    "The text is longer than this model reads, so not all of it is translated.",
  [Status.OUTPUT_LIMIT]: "The translation reached the model’s limit, and may be cut short.",
  [Status.INVALID_INPUT]: "The model could not read part of the text, which is left as it was.",
};

const $ = (id) => document.getElementById(id);

let engine;
let remembered = new Map(); // the hypotheses of the text last shown, by sentence
let latestOpening = 0;
let typing = new AbortController();

/** Open a model whose bytes come from `read`. If that fails, the one in use stays. */
async function open(name, read) {
  const opening = ++latestOpening;
  $("error").textContent = "";
  $("progress").textContent = `Opening ${name}…`;
  try {
    const blob = await read();
    if (blob.size > MAX_MODEL_BYTES) throw new Error("It is over 1 GB, too large for this page.");
    const opened = await Engine.open(new Uint8Array(await blob.arrayBuffer()));
    if (opening !== latestOpening) return opened.close();
    typing.abort();
    engine?.close();
    engine = opened;
    remembered = new Map();
    describe(name, blob.size, engine.info);
    update();
  } catch (error) {
    if (opening !== latestOpening) return;
    $("error").textContent = `Cannot open ${name}. ${error.message}`;
  }
  $("progress").textContent = "";
}

function openFile(file) {
  if (file) open(file.name, () => file);
}

function openAddress(address) {
  open(address.split(/[?#]/)[0].split("/").at(-1) || address, async () => {
    const response = await fetch(address).catch(() => {
      throw new Error("It cannot be fetched. Check the address, and that its server allows CORS.");
    });
    if (!response.ok) throw new Error(`Its server answered with status ${response.status}.`);
    return response.blob();
  });
}

function describe(name, bytes, info) {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  $("facts").textContent = [
    name,
    `${(bytes / 1e6).toFixed(1)} MB`,
    `${compact.format(info.parameters)} parameters`,
    info.quantization === "none" ? "float32" : info.quantization,
    `beam ${info.beam}`,
  ].join(" · ");
  for (const side of ["source", "target"]) {
    $(`${side}-language`).textContent = languageName(info[side]);
    $(side).lang = info[side];
  }
  $("opener").hidden = true;
  $("workspace").hidden = $("another").hidden = false;
  $("source").focus();
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code; // a model's languages are any codes that its maker liked
  }
}

async function update() {
  typing.abort();
  typing = new AbortController();
  const { signal } = typing;
  const text = $("source").value;
  const current = new Map();
  let milliseconds = 0;

  // Only changed sentences reach the model, and key presses get their turn between them.
  async function translateSentence(sentence) {
    if (!remembered.has(sentence)) {
      await new Promise((resume) => setTimeout(resume));
      signal.throwIfAborted();
      const start = performance.now();
      const hypothesis = await engine.translate(sentence);
      remembered.set(sentence, { hypothesis, took: performance.now() - start });
    }
    const known = remembered.get(sentence);
    current.set(sentence, known);
    milliseconds += known.took;
    return known.hypothesis;
  }

  $("target").ariaBusy = "true";
  let translation = null;
  let failure = "";
  try {
    if (text.length > MAX_CHARACTERS) {
      throw new Error(
        `This page takes ${MAX_CHARACTERS.toLocaleString("en")} characters at a time.`,
      );
    }
    translation = await translate({ info: engine.info, translate: translateSentence }, text);
  } catch (error) {
    failure = `Cannot translate. ${error.message}`;
  }
  if (signal.aborted) return;
  remembered = current;
  show(translation, failure, milliseconds);
}

function show(translation, failure, milliseconds) {
  const { text = "", status, restored = [], alignments = [] } = translation ?? {};
  const putBack = restored.length && `Left out by the model and put back: ${restored.join(", ")}`;
  $("target").textContent = text;
  $("target").ariaBusy = "false";
  $("notes").textContent = [failure, NOTES[status], putBack].filter(Boolean).join("\n");
  $("time").textContent = alignments.length ? `${Math.ceil(milliseconds)} ms` : "";
  $("copy").textContent = "Copy";
  $("copy").hidden = !text || !navigator.clipboard;

  // A model with a fixed context gives zeros.
  const drawn = alignments
    .filter(({ weights }) => weights[0]?.some(Boolean))
    .slice(0, MAX_DIAGRAMS);
  $("diagram").replaceChildren(...drawn.map((one) => diagram(byWords(translation, one))));
  $("alignment").hidden = !drawn.length;
}

$("source").addEventListener("input", update);
$("copy").addEventListener("click", async () => {
  await navigator.clipboard.writeText($("target").textContent);
  $("copy").textContent = "Copied";
});
$("another").addEventListener("click", () => ($("opener").hidden = !$("opener").hidden));
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  openFile($("file").files[0]);
  $("file").value = ""; // so that the same file, exported again, can be chosen again
});
$("address").addEventListener("submit", (event) => {
  event.preventDefault();
  openAddress($("address").model.value.trim());
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}

const query = new URLSearchParams(location.search);
if (query.has("text")) $("source").value = query.get("text");
if (query.has("model")) openAddress(query.get("model"));
