// The page: choosing and opening a model, which is a file or one of the server's.
import { use } from "./editor.js";
import { $, element } from "./elements.js";
import { download, megabytes, Model } from "./model.js";
import { listModels } from "./remote.js";

const SAMPLE = "sample/en-fr.tflite";

let opening = new AbortController();

/** Open what `read` gives, and say whether it opened. If not, the model in use stays. */
async function open(name, read) {
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  const report = (bytes) => {
    $("progress").textContent = `Opening ${name}… ${bytes ? megabytes(bytes) : ""}`;
  };
  report(0);
  $("error").textContent = "";
  $("opener").hidden = true;
  let opened = false;
  try {
    const source = await read(report, signal);
    const model = await Model.open(source);
    if (signal.aborted) return model.close();
    describe(name, source.size, model.info);
    use(model);
    opened = true;
  } catch (error) {
    if (signal.aborted) return;
    $("error").textContent = `Cannot open ${name}. ${error.message}`;
    $("opener").hidden = "served" in document.body.dataset;
  }
  $("progress").textContent = "";
  return opened;
}

function describe(name, bytes, info) {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  $("facts").textContent = [
    name,
    bytes ? megabytes(bytes) : "runs on the server",
    `${compact.format(info.parameters)} parameters`,
    info.quantization === "none" ? "float32" : info.quantization,
    `beam ${info.beam}`,
  ].join(" · ");
  for (const side of ["source", "target"]) {
    $(`${side}-language`).textContent = languageName(info[side]);
    $(side).lang = info[side];
  }
  $("candidates").lang = info.target;
  $("workspace").hidden = false;
  $("another").hidden = !bytes;
  if (document.activeElement !== $("direction")) $("source").focus();
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code; // a model's languages are any codes that its maker liked
  }
}

/** Put the model in the page's address, so that a reload opens it again. */
function remember(model) {
  const url = new URL(location);
  if (model) url.searchParams.set("model", model);
  else url.searchParams.delete("model");
  history.replaceState(null, "", url);
}

async function openFile(file) {
  if (file && (await open(file.name, () => file))) remember(null);
}

async function openAddress(address) {
  $("address").model.value = address;
  const name = address.split(/[?#]/)[0].split("/").at(-1) || address;
  if (await open(name, (report, signal) => download(address, report, signal))) remember(address);
}

/** A published copy of the page may have left the sample out. */
async function openSample() {
  const before = opening;
  const response = await fetch(SAMPLE, { method: "HEAD" }).catch(() => null);
  if (opening !== before) return; // a file was dropped meanwhile
  // Some hosts answer any address with their front page.
  if (response?.ok && !response.headers.get("Content-Type")?.includes("html")) {
    open(SAMPLE.split("/").at(-1), (report, signal) => download(SAMPLE, report, signal));
  } else $("opener").hidden = false;
}

function offerFiles(address) {
  $("another").addEventListener("click", () => {
    $("opener").hidden = !$("opener").hidden;
    $("error").textContent = "";
  });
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
  if (address) openAddress(address);
  else openSample();
}

async function offerServed(wanted, key) {
  let models;
  try {
    models = await listModels(key);
  } catch (error) {
    const locked = error.message === "Invalid API key";
    if (key || !locked) $("error").textContent = error.message;
    if (locked) $("unlock").hidden = false;
    return $("unlock").key.focus();
  }
  $("unlock").hidden = true;
  const options = models.map(({ info }) => {
    const value = `${info.source}-${info.target}`;
    const label = `${languageName(info.source)} to ${languageName(info.target)}`;
    return element("option", { value, selected: value === wanted }, [label]);
  });
  const direction = $("direction");
  direction.replaceChildren(...options);
  direction.hidden = models.length < 2;
  const openChosen = () => {
    const { name, info } = models[direction.selectedIndex];
    return open(name, () => ({ info, key }));
  };
  direction.onchange = async () => (await openChosen()) && remember(direction.value);
  openChosen();
}

$("stalled").remove();
addEventListener("input", () => ($("error").textContent = ""), { capture: true });
const wanted = new URLSearchParams(location.search).get("model");
if ("served" in document.body.dataset) {
  $("unlock").addEventListener("submit", (event) => {
    event.preventDefault();
    offerServed(wanted, $("unlock").key.value);
  });
  offerServed(wanted);
} else {
  offerFiles(wanted);
}
