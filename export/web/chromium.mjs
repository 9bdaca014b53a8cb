// Headless Chromium on this folder's page, for the tests and for translate-lines.mjs.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

/** Serve the page on the loopback address, with `model` as model.tflite, and start a browser. */
export async function start(model) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const files = sirv(import.meta.dirname, { dev: true });
  const server = createServer((request, response) =>
    request.url === "/model.tflite" ? response.end(model) : files(request, response),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    browser,
    address: `http://127.0.0.1:${server.address().port}/`,
    async stop() {
      await browser.close();
      server.close();
    },
  };
}
