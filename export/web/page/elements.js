// Small things that the page's modules share. What the user types and what a model holds reach the
// document only as text, never as markup.

export const IS_SERVED = "served" in document.body.dataset;
export const RETRY_MS = 2000;
const PATIENCE_MS = 10_000;

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Reports a long wait without ending it, since a slow connection may still deliver. */
export class Watchdog {
  #report;
  #timer;

  constructor(report) {
    this.#report = report;
  }

  /** Begin to wait, unless a wait is under way. */
  start() {
    this.#timer ??= setTimeout(this.#report, PATIENCE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  restart() {
    this.stop();
    this.start();
  }
}
