// A model behind a worker, and the download of its file.
import { megabytes } from "./elements.js";

const MAX_BYTES = 1e9;
const TOO_LARGE = "It is over 1 GB, too large for this page.";

/** A worker that answers only the last message it was sent. */
class Channel {
  #worker = new Worker(new URL("worker.js", import.meta.url));
  #latest = 0;

  static async open(source, transfer = []) {
    const channel = new Channel();
    try {
      const info = await new Promise((opened, failed) =>
        channel.send({ source }, opened, failed, transfer),
      );
      return { channel, info };
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  send(message, onValue, onError, transfer = []) {
    const id = ++this.#latest;
    this.#worker.onmessage = ({ data }) => {
      if (data.id !== this.#latest) return;
      if (data.error) onError(data.error);
      else onValue(data.value);
    };
    this.#worker.onerror = () => onError(new Error("The page’s worker failed. Reload the page."));
    this.#worker.postMessage({ id, ...message }, transfer);
  }

  close() {
    this.#latest++;
    this.#worker.terminate();
  }
}

// A server's models share one worker, because a new one could not load while the server is away.
let shared;

export class Model {
  #channel;
  #remote;
  #isNew = true;

  /** Open a Blob in a worker of its own. */
  static async open(file) {
    if (file.size > MAX_BYTES) throw new Error(TOO_LARGE);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { channel, info } = await Channel.open({ bytes, imports: importMap() }, [bytes.buffer]);
    return new Model(channel, info, { size: file.size });
  }

  static async onServer(info, key) {
    shared ??= Channel.open({}).catch((error) => {
      shared = undefined;
      throw error;
    });
    return new Model((await shared).channel, info, { remote: { info, key } });
  }

  constructor(channel, info, { size, remote }) {
    this.#channel = channel;
    this.#remote = remote;
    this.info = info;
    this.size = size;
  }

  /** Report each view of { text, caret, choice }. Nothing more is heard of earlier edits. */
  translate(edit, show, fail) {
    this.#channel.send({ edit, remote: this.#isNew && this.#remote }, show, fail);
    this.#isNew = false;
  }

  close() {
    if (!this.#remote) this.#channel.close();
  }
}

function importMap() {
  const { imports } = JSON.parse(document.querySelector("script[type=importmap]").textContent);
  return Object.fromEntries(Object.keys(imports).map((name) => [name, import.meta.resolve(name)]));
}

/** The file at an address, as a Blob. `report` hears how many bytes have come. */
export async function download(address, report, signal) {
  const response = await fetch(address, { signal }).catch(() => {
    throw new Error("It cannot be fetched. Check the address, and that its server allows CORS.");
  });
  if (!response.ok) throw new Error(`Its server answered with status ${response.status}.`);
  const reader = response.body.getReader();
  const chunks = [];
  let size = 0;
  while (Math.max(size, response.headers.get("Content-Length")) <= MAX_BYTES) {
    const { done, value } = await reader.read().catch(() => {
      throw new Error(`The download broke off after ${megabytes(size)}. Open it again.`);
    });
    if (done) return new Blob(chunks);
    chunks.push(value);
    report((size += value.length));
  }
  await reader.cancel();
  throw new Error(TOO_LARGE);
}
