// The source text across page loads. A link's own text always wins over what the tab had.

const KEY = `text of ${location.pathname}`;

export function firstText() {
  const linked = new URLSearchParams(location.search).get("text");
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let text = linked ?? "";
  try {
    if (linked === null && isReturn) text = sessionStorage.getItem(KEY) ?? "";
    sessionStorage.setItem(KEY, text);
  } catch {} // storage may be full or switched off
  return text;
}

/** An edited text is no longer the link's, so that leaves the address. */
export function keep(text) {
  const url = new URL(location);
  if (url.searchParams.has("text")) {
    url.searchParams.delete("text");
    history.replaceState(history.state, "", url);
  }
  try {
    sessionStorage.setItem(KEY, text);
  } catch {} // as above
}
