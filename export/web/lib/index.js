// The package's public names, which index.d.ts describes. A page with no bundler imports this file.
export { Engine } from "./engine.js";
export { nBest, Status, translate } from "./translator.js";
