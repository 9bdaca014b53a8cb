// The menu of models, and changing from one to another. It always names the model that translates.
//
// A choice is { value, label, name, languages, open, remember }. `open(report, signal)` gives a
// Model, and `remember()` makes a reload come back to it. `languages` is [source, target], if known.
import { describe } from "./about.js";
import { use } from "./editor.js";
import { $, element, IS_SERVED, megabytes, Watchdog } from "./elements.js";

const menu = $("direction");

let listed = [];
let own; // the last model that the visitor opened, if it is none of those listed
let current;
let opening = new AbortController();

export const currentChoice = () => current;

export function list(choices) {
  listed = choices;
  draw();
}

/** Open a choice, and say whether it opened. If not, the model in use stays. */
export async function open(choice, { swap = false } = {}) {
  opening.abort();
  opening = new AbortController();
  const { signal } = opening;
  const watchdog = new Watchdog(() => {
    $("error").textContent = `Opening ${choice.name} has made no progress for a while. Check the connection.`;
    $("opener").hidden = IS_SERVED;
  });
  signal.onabort = () => watchdog.stop();
  const report = (bytes) => {
    $("progress").textContent = `Opening ${choice.name}… ${bytes ? megabytes(bytes) : ""}`;
    $("error").textContent = "";
    watchdog.restart();
  };
  report(0);
  $("opener").hidden = true;
  let error;
  try {
    const model = await choice.open(report, signal);
    if (signal.aborted) {
      model.close();
      return false;
    }
    describe(choice.name, model);
    use(model, { swap });
    current = choice;
    if (choice.value === "own") own = choice;
    choice.remember();
  } catch (thrown) {
    if (signal.aborted) return false;
    error = `Cannot open ${choice.name}. ${thrown.message}`;
  }
  watchdog.stop();
  $("progress").textContent = "";
  $("error").textContent = error ?? "";
  $("opener").hidden = IS_SERVED || !error;
  draw();
  return !error;
}

/** Put the model in the page's address, or a file's name in its history, where a reload finds it. */
export function remember({ model, file }) {
  const url = new URL(location);
  if (model) url.searchParams.set("model", model);
  else url.searchParams.delete("model");
  history.replaceState(file ? { file } : null, "", url);
}

function choices() {
  return own ? [...listed, own] : listed;
}

function reverse() {
  const wanted = String(current?.languages?.toReversed());
  return listed.find((one) => String(one.languages) === wanted && one.value !== current.value);
}

function draw() {
  const options = choices().map(({ value, label }) =>
    element("option", { value, selected: value === current?.value }, [label]),
  );
  if (!current && !IS_SERVED) {
    options.unshift(element("option", { disabled: true, selected: true }, ["Choose a sample"]));
  }
  menu.replaceChildren(...options);
  menu.hidden = options.length < 2;
  $("swap").hidden = !reverse();
}

menu.addEventListener("change", () => open(choices().find(({ value }) => value === menu.value)));
$("swap").addEventListener("click", () => open(reverse(), { swap: true }));
