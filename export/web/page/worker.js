// Does all translating, so that typing never waits for it.
// It is a classic script because es-module-shims loads with `importScripts`.

const MISSING = "Some of the page’s files did not load. Check that all were published, and reload.";

let Session, Engine, remoteEngine;
let session;
let running = new AbortController();

async function modules({ bytes, imports }) {
  if (!bytes) return Promise.all([import("./session.js"), import("./remote.js")]);
  // Workers have no import maps, and LiteRT.js imports a package by its name.
  importScripts(imports["es-module-shims"]);
  importShim.addImportMap({ imports });
  const load = (path) => importShim(new URL(path, location).href);
  return Promise.all([load("./session.js"), load("../lib/engine.js")]);
}

/** Open a file's bytes and give its info. With none, get ready for the server's models. */
async function open(source) {
  [{ Session }, { Engine, remoteEngine }] = await modules(source).catch((cause) => {
    throw new Error(MISSING, { cause });
  });
  if (!source.bytes) return null;
  const engine = await Engine.open(source.bytes);
  session = new Session(engine);
  return engine.info;
}

onmessage = async ({ data: { id, source, remote, edit } }) => {
  running.abort();
  running = new AbortController();
  try {
    if (source) return postMessage({ id, value: await open(source) });
    if (remote) session = new Session(remoteEngine(remote.info, remote.key));
    for await (const value of session.views(edit, running.signal)) postMessage({ id, value });
  } catch ({ message, status }) {
    postMessage({ id, error: { message, status } });
  }
};
