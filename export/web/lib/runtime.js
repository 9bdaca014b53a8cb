// Starts LiteRT.js, once. Where its WebAssembly files are, and how its script is run, differ between
// a plain page, a bundle and Node.js; bundled.js and node.js give their own way to `setLoader`.
import { getGlobalLiteRtPromise, loadLiteRt, supportsFeature } from "@litertjs/core";

let loader = (name) => loadFrom(new URL("../wasm/", import.meta.resolve("@litertjs/core")), name);
let started;

/** The first error that the runtime has logged since `error` was last cleared. */
export const log = { error: undefined };

/** `load` gets the name of the build of LiteRT.js that suits this JavaScript engine. */
export function setLoader(load) {
  loader = load;
}

/** `folder` is the address of a copy of @litertjs/core/wasm/, if the user has one. */
export function startRuntime(folder) {
  started ??= start(folder).catch((cause) => {
    started = undefined; // so that a later call tries again
    throw new Error(
      "LiteRT’s WebAssembly files did not load. Check that they were published, and try again.",
      { cause },
    );
  });
  return started;
}

async function start(folder) {
  const name = (await supportsFeature("relaxedSimd"))
    ? "litert_wasm_internal"
    : "litert_wasm_compat_internal";
  // An app may have started LiteRT.js for a model of its own, and it starts only once.
  const running = getGlobalLiteRtPromise();
  if (running) return running;
  if (!folder) return loader(name);
  return loadFrom(new URL(String(folder).replace(/\/?$/, "/"), globalThis.location?.href), name);
}

function loadFrom(folder, name) {
  return loadInBrowser(new URL(`${name}.js`, folder), new URL(`${name}.wasm`, folder));
}

export async function loadInBrowser(script, wasm) {
  if (!isModuleWorker()) return load(script, wasm);
  const text = await (await fetch(script)).text();
  const module = new Blob([text, "\nexport default ModuleFactory;"], { type: "text/javascript" });
  const address = URL.createObjectURL(module);
  const imported = import(/* @vite-ignore */ /* webpackIgnore: true */ address);
  const { default: factory } = await imported.finally(() => URL.revokeObjectURL(address));
  return loadWithFactory(factory, script, wasm);
}

/** Such a worker has `importScripts`, which LiteRT.js would call, but it always throws. */
function isModuleWorker() {
  try {
    globalThis.importScripts?.();
    return false;
  } catch {
    return true;
  }
}

/** Lend LiteRT.js the globals of a classic worker in which its script has already run. */
export function loadWithFactory(factory, script, wasm) {
  const globals = { self: globalThis.self ?? globalThis, importScripts() {}, ModuleFactory: factory };
  return withProperties(globalThis, globals, () => load(script, wasm));
}

export async function withProperties(object, properties, action) {
  const before = Object.keys(properties).map((key) => [key, Object.getOwnPropertyDescriptor(object, key)]);
  for (const [key, value] of Object.entries(properties)) {
    Object.defineProperty(object, key, { value, configurable: true, writable: true });
  }
  try {
    return await action();
  } finally {
    for (const [key, descriptor] of before) {
      if (descriptor) Object.defineProperty(object, key, descriptor);
      else delete object[key];
    }
  }
}

function load(script, wasm) {
  // LiteRT.js takes Emscripten's options from this global.
  const Module = {
    locateFile: () => String(wasm),
    printErr(line) {
      if (line.startsWith("ERROR")) log.error ??= line;
    },
  };
  return withProperties(globalThis, { Module }, () => loadLiteRt(String(script)));
}
