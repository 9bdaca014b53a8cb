// The package's entry for Node.js. LiteRT's WebAssembly runs there, but its loader expects a browser.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import { Environment } from "@litertjs/core";
import { loadWithFactory, setLoader, withProperties } from "./runtime.js";

export * from "./index.js";

const require = createRequire(import.meta.url);

setLoader((name) => {
  const [script, wasm] = ["js", "wasm"].map((type) =>
    require.resolve(`@litertjs/core/wasm/${name}.${type}`),
  );
  // The script is CommonJS in a package of ES modules, so neither `require` nor `import` runs it.
  const source = `${readFileSync(script, "utf8")}\nreturn ModuleFactory;`;
  const run = compileFunction(source, ["require", "__dirname"], { filename: script });
  const factory = run(require, dirname(script));
  // By default LiteRT.js looks for WebGPU, and prints a stack trace when there is none.
  const create = async () => new Environment({ webGpuDevice: null });
  return withProperties(Environment, { create }, () => loadWithFactory(factory, script, wasm));
});
