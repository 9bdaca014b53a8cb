// Takes the picture of the page in docs/images/web.png:  node screenshot.mjs [SAMPLE TEXT]
import { start } from "./chromium.mjs";

const [sample = "zh-en", text = "我妹妹在市场买了12个红苹果。"] = process.argv.slice(2);
const { browser, address, stop } = await start();
try {
  const page = await browser.newPage({ viewport: { width: 900, height: 540 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${address}?model=sample/${sample}.tflite`);
  // The first run of a model is slow, and its time should not be the one shown.
  for (const typed of [text.slice(0, -2), text]) {
    await page.fill("#source", typed);
    await page.locator("#target[aria-busy=false]").waitFor();
  }
  await page.locator("figure path[d]").first().waitFor({ state: "attached" });
  await page.locator("#source").blur();
  await page.screenshot({ path: `${import.meta.dirname}/../../docs/images/web.png`, fullPage: true });
} finally {
  await stop();
}
