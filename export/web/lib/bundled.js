// The package's entry for bundlers. Vite and webpack copy a file to their output when they see
// `new URL` with a literal name, so each of the four is written out.
import { loadInBrowser, setLoader } from "./runtime.js";

export * from "./index.js";

setLoader((name) =>
  name === "litert_wasm_internal"
    ? loadInBrowser(
        new URL("@litertjs/core/wasm/litert_wasm_internal.js", import.meta.url),
        new URL("@litertjs/core/wasm/litert_wasm_internal.wasm", import.meta.url),
      )
    : loadInBrowser(
        new URL("@litertjs/core/wasm/litert_wasm_compat_internal.js", import.meta.url),
        new URL("@litertjs/core/wasm/litert_wasm_compat_internal.wasm", import.meta.url),
      ),
);
