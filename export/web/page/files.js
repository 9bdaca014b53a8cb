// Models that run in the tab: the samples, a file from the visitor's disk, or one at an address.
import { directionName } from "./about.js";
import { $, Watchdog } from "./elements.js";
import { currentChoice, list, open, remember } from "./menu.js";
import { download, Model } from "./model.js";

const SAMPLES = ["en-fr", "zh-en", "en-zh"].map((value) => {
  const languages = value.split("-");
  return { ...atAddress(`sample/${value}.tflite`), value, languages, label: directionName(languages) };
});

let hasChosen = false; // whether the visitor, or the link, has named a model

function atAddress(address) {
  const name = address.split(/[?#]/)[0].split("/").at(-1) || address;
  return {
    ...{ value: "own", label: name, name, address },
    open: async (report, signal) => Model.open(await download(address, report, signal)),
    remember: () => remember({ model: address }),
  };
}

function openAddress(address) {
  hasChosen = true;
  $("address").model.value = address;
  open(SAMPLES.find((sample) => sample.address === address) ?? atAddress(address));
}

function openFile(file) {
  if (!file) return;
  hasChosen = true;
  open({
    ...{ value: "own", label: file.name, name: file.name },
    open: () => Model.open(file),
    remember: () => remember({ file: file.name }),
  });
}

/** A published copy of the page may have left samples out. */
async function isPublished({ address }) {
  const response = await fetch(address, { method: "HEAD" }).catch(() => null);
  // Some hosts answer any address with their front page.
  return response?.ok && !response.headers.get("Content-Type")?.includes("html");
}

async function offerSamples() {
  const watchdog = new Watchdog(() => {
    if (hasChosen) return;
    $("error").textContent = "The samples’ server does not answer. Check the connection.";
    $("opener").hidden = false;
  });
  watchdog.restart();
  const published = await Promise.all(SAMPLES.map(isPublished));
  watchdog.stop();
  const samples = SAMPLES.filter((one, at) => published[at] || one === currentChoice());
  list(samples);
  if (hasChosen) return;
  if (samples.length) open({ ...samples[0], remember() {} });
  else $("opener").hidden = false;
}

export function offerFiles(address) {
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
  else if (history.state?.file) {
    hasChosen = true;
    $("error").textContent =
      `Choose ${history.state.file} again: after a reload, a page cannot read your files. ` +
      "Your text is kept.";
    $("opener").hidden = false;
  }
  offerSamples();
}
