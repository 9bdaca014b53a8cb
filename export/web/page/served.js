// The models of `kerasnmt serve`, and the form for its key.
import { directionName } from "./about.js";
import { onFailure } from "./editor.js";
import { $, RETRY_MS, Watchdog } from "./elements.js";
import { currentChoice, list, open, remember } from "./menu.js";
import { Model } from "./model.js";
import { isLocked, isPassing, listModels } from "./remote.js";

let latest = 0;

function asChoice({ name, info }, key) {
  const languages = [info.source, info.target];
  const value = languages.join("-");
  return {
    ...{ value, label: directionName(languages), name, languages },
    open: () => Model.onServer(info, key),
    remember: () => remember({ model: value }),
  };
}

function askForKey() {
  $("unlock").hidden = false;
  if (!currentChoice()) $("key").focus(); // or else the rest of a sentence would go into the key
}

async function connect(wanted, key) {
  const attempt = ++latest;
  const retry = () => setTimeout(() => attempt === latest && connect(wanted, key), RETRY_MS);
  const watchdog = new Watchdog(() => ($("error").textContent = "The server does not answer."));
  watchdog.restart();
  let models;
  try {
    models = await listModels(key);
  } catch (error) {
    if (attempt !== latest) return;
    $("error").textContent = key || !isLocked(error) ? error.message : "";
    if (isLocked(error)) askForKey();
    else if (isPassing(error)) retry();
    return;
  } finally {
    watchdog.stop();
  }
  if (attempt !== latest) return;
  $("unlock").hidden = true;
  const choices = models.map((model) => asChoice(model, key));
  list(choices);
  const first = choices.find(({ value }) => value === (currentChoice()?.value ?? wanted));
  await open({ ...(first ?? choices[0]), remember() {} });
  if (!currentChoice()) retry();
}

export function offerServed(wanted) {
  $("unlock").addEventListener("submit", (event) => {
    event.preventDefault();
    connect(wanted, $("key").value);
  });
  onFailure((error) => isLocked(error) && askForKey());
  connect(wanted);
}
