// What the page says about the model in use: its facts, its languages and its card.
import { $, element, megabytes } from "./elements.js";

export function describe(name, { size, info }) {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  $("facts").textContent = [
    name,
    size ? megabytes(size) : "runs on the server",
    `${compact.format(info.parameters)} parameters`,
    info.quantization === "none" ? "float32" : info.quantization,
    `beam ${info.beam}`,
  ].join(" · ");
  $("source-language").textContent = languageName(info.source);
  $("target-language").textContent = languageName(info.target);
  $("source").lang = $("marks").lang = info.source;
  $("target").lang = $("candidates").lang = info.target;
  showCard(info.card ?? {});
  $("workspace").hidden = false;
  $("another").hidden = !size;
  if (document.activeElement !== $("direction")) $("source").focus();
}

function showCard({ description, license, credits, scores }) {
  const text = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
  const rows = Object.entries({
    Description: [description],
    License: [license],
    Credits: [credits].flat(),
    Scores: Object.entries(scores ?? {}).map(([name, score]) => `${name}: ${text(score)}`),
  }).flatMap(([term, values]) => {
    const shown = values.filter(Boolean).map((one) => element("dd", { dir: "auto" }, [text(one)]));
    return shown.length ? [element("dt", {}, [term]), ...shown] : [];
  });
  $("card").replaceChildren(...rows);
  $("about").hidden = !rows.length;
}

export function directionName([source, target]) {
  return `${languageName(source)} to ${languageName(target)}`;
}

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return code; // a model's languages are any codes that its maker liked
  }
}
