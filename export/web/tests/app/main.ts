import { translateLines } from "./lines";

function inWorker(lines: string[]) {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(lines);
  return new Promise((done, failed) => {
    worker.onmessage = ({ data }) => done(data);
    worker.onerror = failed;
  });
}

Object.assign(window, { translateLines, inWorker });
