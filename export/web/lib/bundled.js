// The package's entry for bundlers. Vite and webpack copy a file to their output when they see
// `new URL` with a literal name, so each of the four is written out.
import { loadInBrowser, setLoader } from "./runtime.js";

export * from "./index.js";

function files(name) {
  if (name === "litert_wasm_internal") {
    return [
      new URL("@litertjs/core/wasm/litert_wasm_internal.js", import.meta.url),
      new URL("@litertjs/core/wasm/litert_wasm_internal.wasm", import.meta.url),
    ];
  }
  return [
    new URL("@litertjs/core/wasm/litert_wasm_compat_internal.js", import.meta.url),
    new URL("@litertjs/core/wasm/litert_wasm_compat_internal.wasm", import.meta.url),
  ];
}

/** Vite 8's development server takes those names for paths in this folder, not for a package's. */
function inNodeModules(file) {
  return file.href.replace("/kerasnmt/lib/@litertjs/", "/@litertjs/");
}

setLoader((name) => loadInBrowser(...files(name).map(inNodeModules)));
