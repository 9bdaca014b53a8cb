// A sentence and its translation as two rows of words, joined by lines as strong as the attention.

const SVG = "http://www.w3.org/2000/svg";
const FAINTEST = 0.06;

/** The figure for { source, target, weights }. Its lines follow the words when the layout changes. */
export function diagram({ source, target, weights }) {
  const figure = document.createElement("figure");
  const svg = figure.appendChild(document.createElementNS(SVG, "svg"));
  svg.setAttribute("aria-hidden", "true");
  const [sources, targets] = [source, target].map((words) => {
    const row = figure.appendChild(document.createElement("div"));
    return words.map((word) => {
      const button = row.appendChild(document.createElement("button"));
      button.textContent = word;
      return button;
    });
  });

  const links = weights
    .flatMap((row, at) =>
      row.map((weight, from) => ({ weight, from: sources[from], to: targets[at] })),
    )
    .filter(({ weight }) => weight >= FAINTEST);
  for (const link of links) {
    link.path = svg.appendChild(document.createElementNS(SVG, "path"));
    link.path.setAttribute("stroke-width", 0.75 + 3.5 * link.weight);
    link.path.setAttribute("stroke-opacity", 0.1 + 0.8 * link.weight);
  }

  function choose(chosen) {
    for (const word of [...sources, ...targets]) {
      word.classList.toggle("chosen", word === chosen);
      word.style.removeProperty("--weight");
    }
    for (const { from, to, weight, path } of links) {
      const touched = from === chosen || to === chosen;
      path.classList.toggle("faded", Boolean(chosen) && !touched);
      if (touched) (from === chosen ? to : from).style.setProperty("--weight", weight);
    }
  }
  for (const word of [...sources, ...targets]) {
    for (const type of ["mouseenter", "focus"]) word.addEventListener(type, () => choose(word));
    for (const type of ["mouseleave", "blur"]) word.addEventListener(type, () => choose(null));
  }

  const observer = new ResizeObserver(() => {
    if (!figure.isConnected) return observer.disconnect();
    for (const { from, to, path } of links) path.setAttribute("d", curve(from, to));
  });
  observer.observe(figure);
  return figure;
}

/** From the edge of one word to the other's: downwards between rows, or sideways on a phone. */
function curve(from, to) {
  if (to.parentNode.offsetTop > from.parentNode.offsetTop) {
    const [x1, x2] = [from, to].map((word) => word.offsetLeft + word.offsetWidth / 2);
    const [y1, y2] = [from.offsetTop + from.offsetHeight + 4, to.offsetTop - 4];
    return `M${x1},${y1} C${x1},${(y1 + y2) / 2} ${x2},${(y1 + y2) / 2} ${x2},${y2}`;
  }
  const [x1, x2] = [from.offsetLeft + from.offsetWidth + 4, to.offsetLeft - 4];
  const [y1, y2] = [from, to].map((word) => word.offsetTop + word.offsetHeight / 2);
  return `M${x1},${y1} C${(x1 + x2) / 2},${y1} ${(x1 + x2) / 2},${y2} ${x2},${y2}`;
}
