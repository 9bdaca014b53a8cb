/** A start and an end, in code points. `[...text].slice(start, end)` gives its characters. */
export type Range = [start: number, end: number];

/** How a translation ended. */
export const Status: {
  readonly COMPLETE: 0;
  /** Only the start was translated. */
  readonly SOURCE_TOO_LONG: 1;
  /** The model was still writing when it ran out of room. What it wrote is kept. */
  readonly OUTPUT_LIMIT: 2;
  /** The model refused a sentence, which is copied. */
  readonly INVALID_INPUT: 3;
};
export type Status = (typeof Status)[keyof typeof Status];

/** What `kerasnmt export --card` stored. */
export interface Card {
  description?: string;
  license?: string;
  /** A licence such as CC BY requires an app to show these. */
  credits?: string[];
  scores?: Record<string, unknown>;
}

/** What a model says about itself. */
export interface Info {
  /** The code of the source language, as it was given in training. */
  source: string;
  target: string;
  format_version: number;
  parameters: number;
  quantization: string;
  beam: number;
  max_source_bytes: number;
  /** The most translations that `nBest` finds for a sentence. */
  n_best?: number | null;
  /** The confidence below which to warn a user. */
  doubtful_sentence?: number | null;
  card?: Card | null;
  [key: string]: unknown;
}

/** The attention of one sentence. */
export interface Alignment {
  /** `weights[target piece][source piece]` */
  weights: number[][];
  /** Where each source piece is in `source`. */
  sourceRanges: Range[];
  /** Where each target piece is in `text`. */
  targetRanges: Range[];
}

export interface Translation {
  /** The translation, a line for a line. */
  text: string;
  /** The input in normal form: NFC, with single spaces. */
  source: string;
  /** The mean length-normalised log probability of the sentences. */
  score: number;
  /** The worst that happened to any sentence. */
  status: Status;
  /** From 0 to 1, that of the least sure sentence. Null if the model has no calibration. */
  confidence: number | null;
  /** The words of `source` that nothing translated. */
  missing: Range[];
  missingWords: string[];
  /** The words of `text` that the model is unsure of. */
  doubtful: Range[];
  /** The numbers, URLs and placeholders that the model dropped, and that were put back. */
  restored: string[];
  /** Brackets and symbols that the model wrote, and that the source lacks. */
  added: string[];
  alignments: Alignment[];
}

/** An open .tflite file. It runs on the calling thread. */
export class Engine {
  /**
   * Rejects, with a message for people, a file that is no kerasnmt model, is damaged or is too new.
   *
   * @param options.wasm In a browser, the address of a copy of `@litertjs/core/wasm/`. Only a
   *     bundler that copies no assets, such as esbuild, needs it.
   */
  static open(bytes: Uint8Array | ArrayBuffer, options?: { wasm?: string | URL }): Promise<Engine>;
  private constructor();
  readonly info: Info;
  /** Frees the model's memory, which the garbage collector does not. */
  close(): void;
}

/**
 * Translates a text of any length.
 *
 * @param options.minConfidence A sentence whose confidence is lower is left untranslated.
 */
export function translate(
  engine: Engine,
  text: string,
  options?: { minConfidence?: number },
): Promise<Translation>;

/** Up to `n` distinct translations, best first. Only a file exported with `--n-best` has several. */
export function nBest(engine: Engine, text: string, n?: number): Promise<Translation[]>;
