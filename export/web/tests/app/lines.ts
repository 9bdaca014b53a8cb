import { Engine, nBest, Status, translate, type Translation } from "kerasnmt";

export async function translateLines(lines: string[]): Promise<string[]> {
  const file = await fetch("/model.tflite");
  const engine = await Engine.open(await file.arrayBuffer());
  const found: Translation[] = [];
  for (const line of lines) found.push(await translate(engine, line, { minConfidence: 0 }));
  const [best] = await nBest(engine, lines[0], 2);
  if (best.text !== found[0].text || best.status !== Status.COMPLETE) throw new Error(best.text);
  engine.close();
  return found.map(({ text }) => text);
}

// @ts-expect-error: without types, this would be accepted
export const misuse = (engine: Engine) => translate(engine, ["a list"]);
