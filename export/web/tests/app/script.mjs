import { readFile } from "node:fs/promises";
import { Engine, translate } from "kerasnmt";

const engine = await Engine.open(await readFile("public/model.tflite"));
for (const line of process.argv.slice(2)) console.log((await translate(engine, line)).text);
