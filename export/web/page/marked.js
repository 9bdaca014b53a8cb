// An element that shows a long text with marked words, and changes little at a time.
import { element } from "./elements.js";

export class MarkedText {
  #parent;
  #tag;
  #keys = []; // one for each child, by which a change is found

  /** A marked word goes into an element of this `tag`. */
  constructor(parent, tag) {
    this.#parent = parent;
    this.#tag = tag;
  }

  /** Each item is a list of stretches: plain, marked, plain, … Only changed ones are replaced. */
  show(items) {
    const [parent, keys] = [this.#parent, this.#keys];
    const fresh = items.map((stretches) => JSON.stringify(stretches));
    const most = Math.min(keys.length, fresh.length);
    let [head, tail] = [0, 0];
    while (head < most && keys[head] === fresh[head]) head++;
    while (head + tail < most && keys.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
    for (const old of [...parent.children].slice(head, keys.length - tail)) old.remove();
    const added = new DocumentFragment();
    const marked = (text, at) => (at % 2 ? element(this.#tag, {}, [text]) : text);
    for (const stretches of items.slice(head, fresh.length - tail)) {
      const properties = stretches[0] === "\n" ? { className: "break" } : {};
      added.append(element("span", properties, stretches.map(marked)));
    }
    parent.insertBefore(added, parent.children[head] ?? null);
    this.#keys = fresh;
  }
}

export function markedWords(items) {
  return items.flatMap((stretches) => stretches.filter((_, at) => at % 2));
}
