// A kerasnmt .tflite file on LiteRT.js: one sentence in, one hypothesis out.
import { loadAndCompile, loadLiteRt, Tensor } from "@litertjs/core";
import startSplitter from "sentencex-wasm";

const FORMAT_VERSION = 1;
const WASM = new URL("../wasm/", import.meta.resolve("@litertjs/core")).href;
const NOT_OURS = "It is not a kerasnmt model. Make one with “kerasnmt export --format tflite”.";
const DAMAGED = "It is damaged or cut short. Copy or export it again.";

let runtime;

export class Engine {
  #model;

  /** Open the bytes of a file. A bad file throws an Error whose message names the mend. */
  static async open(bytes) {
    if (new TextDecoder().decode(bytes.subarray(4, 8)) !== "TFL3") throw new Error(NOT_OURS);
    await startRuntime();
    const model = await loadAndCompile(bytes, { accelerator: "wasm" }).catch((cause) => {
      throw new Error(`${DAMAGED} It may also be made for another runtime.`, { cause });
    });
    try {
      return new Engine(model, await readInfo(model));
    } catch (error) {
      model.delete();
      throw error;
    }
  }

  constructor(model, info) {
    this.#model = model;
    this.info = info;
  }

  /** Translate a sentence that is in normal form. Pieces end at UTF-8 byte offsets. */
  async translate(sentence) {
    const signature = this.#model.signatures.translate;
    const bytes = new TextEncoder().encode(sentence);
    const text = new Int32Array(signature.getInputDetails()[0].shape[0]);
    // The model cannot see what does not fit its input, so it could not report that itself.
    if (bytes.length > text.length) return { text: "", score: 0, status: 1, alignment: null };
    text.set(bytes);

    const output = await run(signature, "text", text);
    const [sources, targets] = output.lengths;
    const width = output.source_ends.length;
    return {
      text: decode(output.translation),
      score: output.score[0],
      status: output.status[0],
      alignment: {
        weights: Array.from({ length: targets }, (_, row) => [
          ...output.attention.subarray(row * width, row * width + sources),
        ]),
        sourceEnds: [...output.source_ends.subarray(0, sources)],
        targetEnds: [...output.target_ends.subarray(0, targets)],
      },
    };
  }

  close() {
    this.#model.delete();
  }
}

function startRuntime() {
  runtime ??= Promise.all([loadLiteRt(WASM), startSplitter()]).catch((cause) => {
    throw new Error("The page’s WebAssembly files did not load. Reload the page.", { cause });
  });
  return runtime;
}

async function readInfo(model) {
  if (!model.signatures.info) throw new Error(NOT_OURS);
  let info;
  try {
    info = JSON.parse(decode((await run(model.signatures.info, "unused", new Int32Array(1))).json));
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  if (info?.format !== "kerasnmt") throw new Error(NOT_OURS);
  if (info.format_version > FORMAT_VERSION) {
    throw new Error(
      `It has format version ${info.format_version}, and this page reads up to ` +
        `${FORMAT_VERSION}. Use the page from a newer kerasnmt.`,
    );
  }
  if (!model.signatures.translate || !isUsable(info)) throw new Error(DAMAGED);
  return info;
}

function isUsable(info) {
  const texts = [info.source, info.target, info.span_pattern, info.placeholders];
  try {
    new RegExp(info.span_pattern, "u");
  } catch {
    return false;
  }
  return texts.every((text) => typeof text === "string") && info.max_source_bytes > 0;
}

// Tensors live in WebAssembly memory, which the garbage collector does not free.
async function run(signature, name, values) {
  const input = new Tensor(values, [values.length]);
  try {
    const arrays = {};
    for (const [key, tensor] of Object.entries(await signature.run({ [name]: input }))) {
      arrays[key] = tensor.toTypedArray();
      tensor.delete();
    }
    return arrays;
  } finally {
    input.delete();
  }
}

function decode(padded) {
  const bytes = Uint8Array.from(padded).filter((byte) => byte !== 0);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}
