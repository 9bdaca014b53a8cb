// The models of `kerasnmt serve`, as engines like lib/engine.js's.

const TIMEOUT_MS = 60_000;

/** Whether the server wants a key, or another one. */
export const isLocked = ({ message }) => message === "Invalid API key";

/** Whether the same request may succeed a little later. */
export const isPassing = ({ status }) => status === 429 || status === 503;

async function ask(route, fields, signal) {
  const failed = (message, status) => Object.assign(new Error(message), { status });
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  let response, answer;
  try {
    response = await fetch(new URL(`../engine/${route}`, import.meta.url), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw failed("The server does not answer. Check that it is running.", 503);
  }
  if (!response.ok) throw failed(answer.error, response.status);
  return answer;
}

/** Each model as { name, info }. An Error has the HTTP `status`. */
export async function listModels(key) {
  const models = await ask("models", { api_key: key });
  return models.map(({ name, info }) => ({ name, info: JSON.parse(info) }));
}

/** Its calls take an AbortSignal, since a browser has only six connections to leave hanging. */
export function remoteEngine(info, key) {
  const fields = { languages: [info.source, info.target], api_key: key };
  const search = (more, signal) => ask("search", { ...fields, ...more }, signal);
  return {
    info,
    translate: async (sentence, signal) => (await search({ sentence }, signal))[0],
    nBest: (sentence, signal) => search({ sentence, candidates: true }, signal),
  };
}
