// The page with real amounts of text, over a model that the tests can hold back or break.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { backwards, CARD, hold, onPage, passTime, paste, server, session, settled, translated } from "./visit.mjs";

const SENTENCE = "Ein Hund läuft";
const spelled = (number) => [...String(number)].map((digit) => "abcdefghij"[digit]).join("");
const FILLER = "läuft mit einem roten Ball über die große grüne Wiese hinter dem alten Haus am Rand";
const SENTENCES = Array.from(
  { length: 110 },
  (_, at) => `Der Hund x${spelled(at)}x ${FILLER} und ${FILLER}.`,
);
const LONG = { paragraph: SENTENCES.join(" "), lines: SENTENCES.join("\n") };

const served = (name, check, options) => onPage(name, check, { path: "served", ...options });
const words = (page, row) => page.locator(`figure div:nth-of-type(${row}) button`);

function useClipboard(page, refuses = false) {
  return page.evaluate((refuses) => {
    navigator.clipboard.writeText = async (text) => {
      if (refuses) throw new DOMException("Denied", "NotAllowedError");
      window.copied = text;
    };
  }, refuses);
}

for (const [shape, text] of Object.entries(LONG)) {
  served(`20,000 characters as ${shape} come bit by bit, and only then can be copied`, async (page) => {
    await translated(page, SENTENCE);
    await useClipboard(page);
    await page.click("#copy");
    await page.getByText("Copied").waitFor();

    const release = hold(/xfx/);
    const held = server.before;
    server.before = (sentence) => (/xax/.test(sentence) ? sleep(900) : held(sentence));
    await paste(page, text);
    assert.ok(await page.isDisabled("#copy"));
    assert.equal(await page.textContent("#copy"), "Copy");
    await page.locator("#work").waitFor();
    await page.locator("#target").getByText("xax").waitFor();
    assert.ok(backwards(text).startsWith((await page.textContent("#target")).trim()));
    assert.ok(await page.isDisabled("#copy"));

    release();
    assert.equal(await settled(page), backwards(text));
    assert.ok(await page.isHidden("#work"));
    await page.click("#copy");
    assert.equal(await page.evaluate(() => window.copied), backwards(text));
  });

  served(`a key in 20,000 characters as ${shape} redoes one sentence, in view`, async (page) => {
    await translated(page, `${text} Ende`);
    await page.evaluate(() => (window.old = new Set(document.querySelectorAll("#target span"))));
    server.asked = [];
    await page.press("#source", "n");
    assert.equal(await settled(page), backwards(`${text} Enden`));
    assert.deepEqual(server.asked, ["Enden"]);
    const fresh = await page.$$eval("#target span", (all) => all.filter((one) => !old.has(one)).length);
    assert.equal(fresh, 1);

    const pane = await page.locator("#target").boundingBox();
    const typed = await page.locator("#target .current").boundingBox();
    const copy = await page.locator("#copy").boundingBox();
    assert.ok(typed.y >= pane.y && typed.y + typed.height <= pane.y + pane.height + 1);
    assert.ok(pane.y >= 0 && copy.y + copy.height <= 800);

    assert.deepEqual(await words(page, 1).allTextContents(), ["Enden"]);
    await page.$eval("#source", (box, at) => box.setSelectionRange(at, at), text.indexOf("xfax"));
    await page.locator("figure").getByText("xfax").waitFor();
    assert.equal((await page.textContent("#target .current")).trim(), backwards(SENTENCES[50]));
    assert.deepEqual(server.asked, ["Enden"]);
  });
}

served("a text that is overtaken is dropped", async (page) => {
  const release = hold(/xbx/);
  await paste(page, LONG.lines);
  while (server.asked.length < 2) await sleep(10);
  assert.equal(await translated(page, SENTENCE), backwards(SENTENCE));
  release();
  assert.equal(await translated(page, "Ende"), "ednE");
  assert.deepEqual(server.asked, [...SENTENCES.slice(0, 2), SENTENCE, "Ende"]);
});

served("another model clears the old one's translation at once", async (page) => {
  await translated(page, SENTENCE);
  const release = hold(/Hund/);
  await page.selectOption("#direction", "de-zh");
  await page.locator("#target[lang=zh]").waitFor();
  assert.equal(await page.textContent("#target"), "");
  assert.ok(await page.isDisabled("#copy"));
  release();
  assert.equal(await settled(page), backwards(SENTENCE));
});

for (const width of [360, 800, 1100]) {
  served(
    `at ${width} pixels, every word of a long sentence is on the page`,
    async (page) => {
      const sentence = SENTENCES[0].split(" ").slice(0, 24).join(" ");
      await translated(page, sentence);
      await page.locator("figure path[d]").first().waitFor({ state: "attached" });
      const edges = await page.$$eval("figure button", (all) =>
        all.map((one) => one.getBoundingClientRect()).flatMap(({ left, right }) => [left, right]),
      );
      assert.equal(edges.length, 2 * 2 * 24);
      assert.ok(Math.min(...edges) >= 0 && Math.max(...edges) <= width);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    },
    { width },
  );
}

served("a refused clipboard says so, and selects the translation", async (page) => {
  await translated(page, SENTENCE);
  await useClipboard(page, true);
  await page.click("#copy");
  assert.match(await page.textContent("#copying:not(:empty)"), /refused the clipboard/);
  assert.equal(await page.evaluate(() => String(getSelection())), backwards(SENTENCE));
  assert.equal(await page.textContent("#copy"), "Copy");
  await translated(page, "Ende");
  assert.equal(await page.textContent("#copying"), "");
});

served("a server that is away is named, until it is back", async (page) => {
  await translated(page, SENTENCE);
  server.intercept = (request) => request.socket.destroy();
  assert.equal(await translated(page, "Ende"), "");
  assert.match(await page.textContent("#notes"), /server does not answer/);
  assert.ok(await page.isDisabled("#copy"));
  server.intercept = () => false;
  await page.locator("#target").getByText("ednE").waitFor();
  assert.equal(await page.textContent("#notes"), "");
});

served("an outage keeps the finished sentences, before and after the edit", async (page) => {
  await translated(page, "Eins da. Drei da.\nVier da.");
  server.intercept = (request) => request.socket.destroy();
  const text = "Eins da. Zwei da. Drei da.\nNeu\nVier da.";
  assert.equal(await translated(page, text), "sniE ad. … ierD ad.\n…\nreiV ad.");
  assert.ok(await page.isDisabled("#copy"));
  server.intercept = () => false;
  await passTime(page);
  await page.locator("#copy:enabled").waitFor();
  assert.equal(await settled(page), backwards(text));
});

served("a direction that is chosen while the server is away is the one that translates", async (page) => {
  await translated(page, SENTENCE);
  server.intercept = (request) => request.socket.destroy();
  await page.selectOption("#direction", "de-zh");
  await page.locator("#notes").getByText("server does not answer").waitFor();
  server.intercept = () => false;
  await passTime(page);
  await page.getByRole("button", { name: "斯密斯" }).waitFor();
  assert.equal(await page.inputValue("#direction"), "de-zh");
  assert.equal(await page.textContent("#error"), "");
});

served("a server that hangs is reported, and its late answer is used", async (page) => {
  await translated(page, SENTENCE);
  const release = hold(/Ende/);
  await paste(page, "Ende");
  await passTime(page);
  assert.match(await page.textContent("#notes"), /does not answer/);
  release();
  assert.equal(await settled(page), "ednE");
  assert.equal(await page.textContent("#notes"), "");
});

served(
  "a server that hangs from the start is reported, and tried again",
  async (page) => {
    const held = new Promise((hung) => {
      server.intercept = (request) => request.url === "/engine/models" && (hung(request), true);
    });
    await page.goto(`${session.address}served`);
    const { socket } = await held;
    await passTime(page);
    assert.match(await page.textContent("#error"), /does not answer/);
    server.intercept = (request) => request.socket.destroy();
    socket.destroy();
    await page.locator("#error").getByText("Check that it is running").waitFor();
    server.intercept = () => false;
    assert.equal(await translated(page, SENTENCE), backwards(SENTENCE));
    assert.equal(await page.textContent("#error"), "");
  },
  { path: null },
);

served(
  "a changed key gets the form, and the direction stays",
  async (page) => {
    await translated(page, SENTENCE);
    server.key = "sesam";
    await translated(page, "Ende");
    await page.fill("#key", "sesam");
    await page.press("#key", "Enter");
    await page.locator("#target").getByText("ednE").waitFor();
    assert.ok(await page.isHidden("#unlock"));
    assert.equal(await page.inputValue("#direction"), "de-zh");
  },
  { path: "served?model=de-zh" },
);

served("a long translation has a row for each line, and a selection of it is its text", async (page) => {
  const lines = SENTENCES.slice(0, 45).map((one, at) => (at % 7 === 3 ? "" : one.slice(0, 20).trim()));
  await translated(page, lines.join("\n"));
  const rows = await page.$eval("#target", (one) => one.scrollHeight / parseFloat(getComputedStyle(one).lineHeight));
  assert.equal(Math.round(rows), lines.length);
  const text = [...lines, SENTENCES.slice(0, 3).join(" "), "Ja. Nein. Doch."].join("\n");
  await translated(page, text);
  const selected = await page.$eval("#target", (one) => (getSelection().selectAllChildren(one), String(getSelection())));
  assert.equal(selected, backwards(text));
});

served(
  "a link that is opened again shows its own text",
  async (page) => {
    await translated(page, SENTENCE);
    await page.goto(`${session.address}served?text=Hund`);
    assert.equal(await settled(page), "dnuH");
    await translated(page, SENTENCE);
    await page.goto(`${session.address}served?model=de-zh`);
    assert.equal(await settled(page), "");
  },
  { path: "served?text=Hund" },
);

served("Swap turns the translation into the source, and a model's card is shown as text", async (page) => {
  await translated(page, SENTENCE);
  assert.ok(await page.isHidden("#about"));
  await page.click("#swap");
  await page.locator("#about").waitFor();
  assert.equal(await page.inputValue("#source"), backwards(SENTENCE));
  assert.equal(await settled(page), SENTENCE);
  assert.deepEqual(await page.locator("#card dd").allTextContents(), [
    ...[CARD.description, CARD.license, ...CARD.credits],
    ...["everyday BLEU: 39.5", 'flores: {"chrF":48}'],
  ]);
  assert.equal(await page.locator("#card dd *").count(), 0);
});

served("text past the limit is refused, and kept", async (page) => {
  const text = "ja ".repeat(40_000);
  assert.equal(await translated(page, text), "");
  assert.match(await page.textContent("#notes"), /100,000 characters/);
  assert.equal(await page.inputValue("#source"), text);
  await translated(page, "ja");
  assert.equal(await page.textContent("#notes"), "");
});

served(
  "a reload keeps the edited text and the direction",
  async (page) => {
    assert.equal(await settled(page), "dnuH");
    await translated(page, SENTENCE);
    await page.selectOption("#direction", "de-zh");
    await page.waitForFunction(() => location.search.includes("model=de-zh"));
    await page.reload();
    assert.equal(await settled(page), backwards(SENTENCE));
    assert.equal(await page.textContent("#target-language"), "Chinese");
  },
  { path: "served?text=Hund" },
);

served("a word tells a screen reader its links, and stays lit once clicked", async (page) => {
  await translated(page, SENTENCE);
  const word = page.getByRole("button", { name: "dnuH, linked to Hund 100%" });
  const lit = () =>
    words(page, 1).evaluateAll((all) => all.map((one) => +one.style.getPropertyValue("--weight")));
  await word.click();
  await words(page, 2).first().hover();
  assert.deepEqual(await lit(), [1, 0, 0]);
  await page.hover("h1");
  assert.deepEqual([await lit(), await word.getAttribute("aria-pressed")], [[0, 1, 0], "true"]);
  await word.click();
  assert.deepEqual([await lit(), await word.getAttribute("aria-pressed")], [[0, 0, 0], "false"]);
});

served("doubtful words are underlined, and a doubtful sentence gets a note", async (page) => {
  await translated(page, SENTENCE);
  assert.match(await page.textContent("#time"), /confidence 90%/);
  assert.equal(await page.textContent("#notes"), "");
  assert.ok(await page.isHidden("#doubtful"));
  const text = "Ein 🦓 läuft. Zebra läuft. Das Zebra\nnoch ein Zebra dort";
  assert.equal(await translated(page, text), backwards(text));
  assert.deepEqual(await page.locator("#target u").allTextContents(), Array(3).fill("arbeZ"));
  assert.match(await page.textContent("#notes"), /unsure/);
  assert.ok(await page.getByText("Underlined words may be wrong").isVisible());
});

served("missing words are marked where they were typed, and named", async (page) => {
  await translated(page, `${LONG.lines.slice(0, 2000)}\n\n  Er  la\u0308uft 🦓 nicht heim`);
  assert.deepEqual(await page.locator("#marks mark").allTextContents(), ["nicht"]);
  assert.match(await page.innerText("#missing"), /^Highlighted words may be missing.*: nicht$/);
  const [field, marks] = await page.$$eval("#marks, #source", (both) =>
    both.map((one) => ({ ...one.getBoundingClientRect().toJSON(), width: one.clientWidth })),
  );
  assert.deepEqual(marks, field);
  const [copied, typed] = await page.evaluate(() => [
    [...document.querySelectorAll("#marks > span")].reduce((sum, one) => sum + one.getBoundingClientRect().height, 0),
    document.getElementById("source").scrollHeight,
  ]);
  assert.ok(Math.abs(copied - typed) < 2, `${copied} and ${typed} pixels`);
  await page.$eval("#source", (source) => (source.scrollTop = 300));
  await page.waitForFunction(() => document.getElementById("marks").scrollTop === 300);

  await translated(page, SENTENCE);
  assert.equal(await page.locator("#marks mark").count(), 0);
  assert.ok(await page.isHidden("#missing"));
});

served("a bracket that the model made up is named", async (page) => {
  await translated(page, "Eine Klammer da");
  assert.match(await page.textContent("#notes"), /not in the source: \($/);
});

served(
  "a chosen candidate takes its line's place, and stays while another line is typed",
  async (page) => {
    await translated(page, "smith");
    await page.getByRole("button", { name: "斯密斯" }).click();
    assert.equal(await settled(page), "斯密斯");
    const candidates = await page.locator("#candidates button").allTextContents();
    assert.deepEqual(candidates, ["htims", "史密斯", "斯密斯"]);
    assert.equal(await page.textContent("#candidates [aria-pressed=true]"), "斯密斯");
    assert.equal(await translated(page, "smith\njones"), "斯密斯\nsenoj");
  },
  { path: "served?model=de-zh" },
);
