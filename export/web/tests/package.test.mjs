// What `npm pack` gives, installed outside the checkout, translates as Python does.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { launch, SHORT_RUN } from "../chromium.mjs";
import * as library from "../lib/node.js";

const WEB = join(import.meta.dirname, "..");
const ROOT = join(WEB, "../..");
const PAIRS = readFileSync(`${ROOT}/tests/fixtures/v1/pairs.tsv`, "utf8").split("\n");
const LINES = PAIRS.filter((pair, at) => pair && at % 20 === 0).map((pair) => pair.split("\t")[0]);
LINES.push(`${LINES[0]} ${LINES[1]}`);

const app = mkdtempSync(join(tmpdir(), "kerasnmt-app-"));
const run = (command, options, cwd = app) => promisify(execFile)(command, options, { cwd });
const lines = ({ stdout }) => stdout.split("\n").slice(0, -1);

/** Python's translations or, where PYTHON names none, those of the library in this folder. */
async function reference() {
  if (!process.env.PYTHON) {
    const engine = await library.Engine.open(readFileSync(process.env.KERASNMT_MODEL));
    return Promise.all(LINES.map(async (line) => (await library.translate(engine, line)).text));
  }
  const command = ["-m", "kerasnmt", "translate", process.env.KERASNMT_MODEL];
  const python = run(process.env.PYTHON, command, ROOT);
  python.child.stdin.end(LINES.map((line) => `${line}\n`).join(""));
  return lines(await python);
}

let packed, expected, browser, vite;
before(async () => {
  [packed] = JSON.parse((await run("npm", ["pack", "--json", "--pack-destination", app], WEB)).stdout);
  cpSync(`${WEB}/tests/app`, app, { recursive: true });
  cpSync(process.env.KERASNMT_MODEL, `${app}/public/model.tflite`);
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", `./${packed.filename}`]);
  expected = await reference();
  assert.ok(new Set(expected).size > LINES.length / 2);
  vite = await import(createRequire(`${app}/`).resolve("vite"));
  browser = await launch(SHORT_RUN);
});
after(async () => {
  await browser?.close();
  rmSync(app, { recursive: true });
});

test("the package holds the library alone, at Python's version", () => {
  const others = packed.files.map(({ path }) => path).filter((path) => !path.startsWith("lib/"));
  assert.deepEqual(others.sort(), ["README.md", "package.json"]);
  assert.ok(readFileSync(`${ROOT}/kerasnmt/version.py`, "utf8").includes(`"${packed.version}"`));
});

test("a Node.js script prints the translations and nothing else", async () => {
  const output = await run("node", ["script.mjs", ...LINES]);
  assert.deepEqual([lines(output), output.stderr], [expected, ""]);
});

test("the types fit an app, and name every export and every field of a translation", async () => {
  const options = "--noEmit --strict --target es2022 --module preserve main.ts worker.ts";
  await run("node_modules/.bin/tsc", options.split(" "));
  const engine = await library.Engine.open(readFileSync(process.env.KERASNMT_MODEL));
  const types = readFileSync(`${app}/node_modules/kerasnmt/lib/index.d.ts`, "utf8");
  for (const name of Object.keys(library)) assert.match(types, RegExp(`^export \\w+ ${name}\\b`, "m"));
  const declared = types.match(/interface Translation {.*?\n}/s)[0].match(/(?<=^  )\w+(?=:)/gm);
  const fields = Object.keys(await library.translate(engine, LINES[0]));
  assert.deepEqual(declared.sort(), fields.sort());
});

async function visit(t, server) {
  t.after(() => server.close());
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(server.resolvedUrls.local[0], { timeout: 120_000 });
  for (const name of ["translateLines", "inWorker"]) {
    assert.deepEqual(await page.evaluate(([name, all]) => window[name](all), [name, LINES]), expected);
  }
}

const CONFIG = { root: app, logLevel: "error" };
const LOOPBACK = { host: "127.0.0.1", port: 0 };

test("a Vite build translates, on the main thread and in a module worker", async (t) => {
  await vite.build(CONFIG);
  assert.ok(readdirSync(`${app}/dist/assets`).some((name) => name.endsWith(".wasm")));
  await visit(t, await vite.preview({ ...CONFIG, preview: LOOPBACK }));
});

test("so does Vite's development server", async (t) => {
  await visit(t, await (await vite.createServer({ ...CONFIG, server: LOOPBACK })).listen());
});
