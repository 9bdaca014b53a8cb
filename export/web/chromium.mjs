// A headless browser on this folder's page, for the tests and for translate-lines.mjs.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";

function find(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`Install one of ${names.join(", ")}, or set ${variable} to its path.`);
  return found;
}

/** Chromium's options for a test, which ends before optimising the WebAssembly would pay. */
export const SHORT_RUN = ["--js-flags=--liftoff-only"];

/** Chromium, or with KERASNMT_BROWSER=firefox a stock Firefox, driven by WebDriver BiDi. */
export function launch(args = []) {
  if (process.env.KERASNMT_BROWSER === "firefox") {
    // package.json holds Playwright back: 1.66 sends a command that Firefox ESR 153 lacks.
    const executablePath = find("FIREFOX", ["firefox", "firefox-esr"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  // The headless shell has the same engine, and costs less since it has no windows or profiles.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const executablePath = find("CHROMIUM", names);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}

/**
 * Serve the page on the loopback address, with `model` as model.tflite, and start a browser.
 * `first` may answer a request itself, or pass it on by its third argument.
 */
export async function start(model, first = (request, response, next) => next(), args = []) {
  const browser = await launch(args);
  const files = sirv(import.meta.dirname, { dev: true });
  const server = createServer((request, response) =>
    first(request, response, () =>
      request.url === "/model.tflite" ? response.end(model) : files(request, response),
    ),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    browser,
    address: `http://127.0.0.1:${server.address().port}/`,
    async stop() {
      await browser.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
