// Translates standard input in Chromium, a line for a line, with the page's own library.
import { readFileSync } from "node:fs";
import { start } from "./chromium.mjs";

async function translateLines(lines) {
  const { Engine, translate } = await import("./lib/index.js");
  const engine = await Engine.open(
    new Uint8Array(await (await fetch("model.tflite")).arrayBuffer()),
  );
  let output = "";
  for (const line of lines) output += `${(await translate(engine, line)).text}\n`;
  return output;
}

let session;
try {
  if (process.argv.length !== 3) throw new Error("Usage: node translate-lines.mjs MODEL < lines");
  const model = readFileSync(process.argv[2]);
  const input = Buffer.concat(await process.stdin.toArray());
  const lines = new TextDecoder("utf-8", { fatal: true }).decode(input).split("\n");
  if (!lines.at(-1)) lines.pop();
  session = await start(model);
  const page = await session.browser.newPage();
  await page.goto(session.address);
  process.stdout.write(await page.evaluate(translateLines, lines));
} catch (error) {
  console.error(error.message.split("\n")[0].replace("page.evaluate: Error: ", ""));
  process.exitCode = 2;
} finally {
  await session?.stop();
}
