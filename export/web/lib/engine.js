// A kerasnmt .tflite file on LiteRT.js: one sentence in, one hypothesis out.
import { loadAndCompile, Tensor } from "@litertjs/core";
import { isDamaged } from "./checksum.js";
import { log, startRuntime } from "./runtime.js";

const FORMAT_VERSION = 3;
const NOT_OURS = "It is not a kerasnmt model. Make one with “kerasnmt export --format tflite”.";
const NOT_BYTES = "Engine.open takes the file’s bytes, as a Uint8Array or an ArrayBuffer.";
const DAMAGED = "It is damaged or cut short. Copy or export it again.";
const FAILED = "The model failed to run, so its file may be damaged. Copy or export it again.";
const BARE = { alignment: null, confidence: null, pieceConfidences: null, missing: null };

let lastRun = Promise.resolve();

export class Engine {
  #model;

  /** Open the bytes of a file. A bad file throws an Error whose message says what to do. */
  static async open(file, { wasm } = {}) {
    if (file?.byteLength === undefined) throw new TypeError(NOT_BYTES);
    const bytes = new Uint8Array(file.buffer ?? file, file.byteOffset, file.byteLength);
    if (new TextDecoder().decode(bytes.subarray(4, 8)) !== "TFL3") throw new Error(NOT_OURS);
    if (isDamaged(bytes)) throw new Error(`Its checksum is wrong. ${DAMAGED}`);
    await startRuntime(wasm);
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
    const output = await this.#search("translate", sentence);
    if (!output) return tooLong();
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
      confidence: output.confidence?.[0] ?? null,
      pieceConfidences: output.target_confidences
        ? [...output.target_confidences.subarray(0, targets)]
        : null,
      // A 0 or 1 for each source piece: 1 if nothing translated it. Older files do not say.
      missing: output.missing ? [...output.missing.subarray(0, sources)] : null,
    };
  }

  /** Up to `info.n_best` distinct translations of a sentence, best first, without alignments. */
  async nBest(sentence) {
    if (!this.#model.signatures.n_best) {
      throw new Error("This model gives one translation. Export it again with --n-best.");
    }
    const output = await this.#search("n_best", sentence);
    if (!output) return [tooLong()];
    const width = output.translations.length / output.scores.length;
    // Input that the model cannot read still has a row, which carries the status.
    return Array.from({ length: Math.max(1, output.count[0]) }, (_, row) => ({
      text: decode(output.translations.subarray(row * width, (row + 1) * width)),
      score: output.scores[row],
      status: output.status[0],
      ...BARE,
    }));
  }

  /** A signature's outputs, or null if the sentence does not fit, which the model cannot see. */
  async #search(name, sentence) {
    if (this.#model.deleted) throw new Error("The engine is closed.");
    const signature = this.#model.signatures[name];
    const bytes = new TextEncoder().encode(sentence);
    const text = new Int32Array(signature.getInputDetails()[0].shape[0]);
    if (bytes.length > text.length) return null;
    text.set(bytes);
    return run(signature, "text", text);
  }

  close() {
    this.#model.delete();
  }
}

function tooLong() {
  return { text: "", score: 0, status: 1, ...BARE };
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
      `It has format version ${info.format_version}, and this library reads up to ` +
        `${FORMAT_VERSION}. Use a newer kerasnmt.`,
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

/** Runs take turns, so that what the runtime logs belongs to one of them. */
function run(signature, name, values) {
  const outputs = lastRun.then(() => runAlone(signature, name, values));
  lastRun = outputs.catch(() => {});
  return outputs;
}

// Tensors live in WebAssembly memory, which the garbage collector does not free.
async function runAlone(signature, name, values) {
  const input = new Tensor(values, [values.length]);
  log.error = undefined;
  try {
    const arrays = {};
    for (const [key, tensor] of Object.entries(await signature.run({ [name]: input }))) {
      arrays[key] = tensor.toTypedArray();
      tensor.delete();
    }
    // LiteRT.js only logs a failed run, and returns whatever its output buffers held before.
    if (log.error) throw new Error(log.error);
    // It logs nothing when an output proves to have a dynamic shape, and fills no buffer either.
    const text = arrays.translation ?? arrays.translations ?? [];
    if (text.some((byte) => byte >>> 8) || arrays.status?.[0] >>> 2) {
      throw new Error("An output is out of its range.");
    }
    return arrays;
  } catch (cause) {
    throw new Error(FAILED, { cause });
  } finally {
    input.delete();
  }
}

function decode(padded) {
  const bytes = Uint8Array.from(padded).filter((byte) => byte !== 0);
  try {
    return new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(FAILED, { cause });
  }
}
