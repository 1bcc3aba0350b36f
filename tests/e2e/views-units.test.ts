/** What takes the mosaic's place: the words, the planted directions and the list of units. */

import type { Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { readFiles } from "../../lib/index.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource, loadWords, plantedDirections } from "../../lib/presets.ts";
import { accessibilityViolations, useBrowser } from "../support/browser.ts";
import { inMemory } from "../support/files.ts";
import { converged, pause, reachIteration, save, type } from "../support/page.ts";
import { cosine, descending, plainDictionary, rowsOf } from "../support/plain-dictionary.ts";
import { look, lookAt, lookThrough, numberOf, openView, textOf } from "../support/views.ts";

const browser = useBrowser();
const SMALL_PHONE = { colorScheme: "dark", viewport: { width: 360, height: 640 } } as const;

/** The run that the page shows, for the plain model to work on. */
async function savedRun(page: Page) {
  const { name, buffer } = await save(page, "save-npz");
  const { model, settings } = (await readFiles([inMemory(name, buffer)])).run;
  const examples = rowsOf(await prepare(await loadPresetSource(settings.preset), settings));
  return { plain: plainDictionary(model), examples };
}

async function expectSoundViews(page: Page) {
  for (const id of ["unit", "reconstruction"]) {
    const view = page.locator(`#view-${id}`);
    if ((await view.getAttribute("open")) === null) await openView(page, id);
    await lookThrough(view);
    expect(await view.innerText()).not.toMatch(/NaN|…|ρ/);
    // Elsewhere these may be some unit's strongest words.
    const values = await view.locator("[data-value]:visible").allTextContents();
    expect(values.join()).not.toMatch(/undefined|Infinity/);
    expect(await view.locator("[data-mosaic]:visible:not(:has(canvas)), .error").count()).toBe(0);
  }
}

const scrollsSideways = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);

describe("the words", () => {
  let page: Page;
  let errors: string[];
  let words: string[];
  let codes: number[][];
  const card = () => page.locator("#card-words");
  const fresh = () => lookAt(card(), "words");
  const wordsOf = (unit) => descending(codes.map((code) => code[unit])).map((at) => words[at]);

  async function typeWord(word: string) {
    await card().getByRole("textbox", { name: "Word" }).fill(word);
    return fresh();
  }

  beforeAll(async () => {
    ({ page, errors } = await browser.open("#preset=words&pace=max", { keep: true }));
    await converged(page);
    const { plain, examples } = await savedRun(page);
    [words, codes] = [await loadWords(), examples.map(plain.encode)];
  });

  test("a typed word is the sum of its units, each shown by its strongest words", async () => {
    expect(await page.isVisible("#filters")).toBe(false);
    expect(await card().innerText()).toMatch(/GPT-2’s input embeddings, reduced to 128 .* biases/);
    const terms = await (await typeWord("bank")).locator(".word-terms button").allTextContents();
    const code = codes[words.indexOf("bank")];
    expect(terms).toHaveLength(4);
    for (const [place, unit] of descending(code).slice(0, 4).entries()) {
      const [, strength, rest] = terms[place].match(/^. ([\d.]+) (.*)$/);
      expect(strength / code[unit]).toBeCloseTo(1, 1);
      expect(rest).toContain(`× unit ${unit + 1} ${wordsOf(unit).slice(0, 3).join(", ")}`);
    }
  });

  test("another letter case is found, and an unknown word is answered as text", async () => {
    const [hint, sum] = [card().locator(".word-hint"), card().locator('[data-part="sum"]')];
    await typeWord("TURKEY");
    expect(await hint.innerText()).toContain("another letter case: Turkey");
    expect(await sum.innerText()).toContain("“Turkey”");
    await typeWord("<b>x</b>");
    expect(await hint.innerText()).toBe("Not among these 10,000 words.");
    await typeWord("mousse");
    await hint.getByRole("button", { name: "mouse", exact: true }).click();
    await fresh();
    expect(await sum.innerText()).toContain("“mouse”");
  });

  test("a picked unit shows its words and histogram, and what remains without it", async () => {
    const [unit] = descending(codes[words.indexOf("mouse")]);
    await card().locator(".word-terms button").first().press("Enter");
    const detail = (await fresh()).locator('[data-part="unit"]');
    expect(await textOf(detail, "strongest")).toContain(wordsOf(unit).slice(0, 5).join(", "));
    const on = codes.filter((code) => code[unit] > 0).length;
    expect(await detail.getByRole("img").getAttribute("aria-label")).toContain(`for ${on} words`);
    const remains = await detail.locator('[data-part="remains"]').innerText();
    expect(remains).toMatch(RegExp(`^Without unit ${unit + 1}, “mouse” is nearest to \\w+, \\w+`));
    const row = card().getByRole("option", { selected: true, name: /^Unit/ });
    expect(await row.textContent()).toContain(`Unit ${unit + 1}${wordsOf(unit)[0]}, `);
    expect(await accessibilityViolations(page)).toEqual([]);
  });

  test("the list is searched by word and sorted by how often a unit is on", async () => {
    const rows = card().getByRole("listbox").getByRole("option");
    await card().getByRole("searchbox").fill(wordsOf(123)[2].toUpperCase());
    expect(
      await rows
        .filter({ hasText: /^Unit 124\D/ })
        .locator("mark")
        .allTextContents(),
    ).toContain(wordsOf(123)[2]);
    await card().getByRole("searchbox").fill("");
    await card().getByRole("combobox").selectOption("Most often on");
    const uses = codes[0].map((_, unit) => codes.filter((code) => code[unit] > 0).length);
    expect(uses[await rows.first().getAttribute("data-unit")]).toBe(Math.max(...uses));
  });

  test("the views list words, and draw no tiles and no pad", async () => {
    await expectSoundViews(page);
    const view = page.locator("#view-unit");
    const unit = (await numberOf(view, "unit")) - 1;
    expect(await view.locator('[data-part="names"] b').first().innerText()).toBe(wordsOf(unit)[0]);
    expect(await page.locator("#views canvas:visible").count()).toBe(0);
    expect(await accessibilityViolations(page)).toEqual([]);
  });

  test("the sum follows k", async () => {
    await type(page, "k", 2);
    await converged(page);
    expect(await (await fresh()).locator(".word-terms button").count()).toBe(2);
  });

  test("the mosaic returns with the natural scenes", async () => {
    await page.evaluate(() => location.assign("#pace=max"));
    await card().waitFor({ state: "hidden" });
    const { iteration } = await converged(page);
    expect(await page.innerText("#filters-title")).toBe("What each hidden unit looks for");
    expect(await page.getAttribute("#filters", "data-iteration")).toBe(String(iteration));
    await page.click("#filters");
    expect(await page.innerText("#filters-caption")).toMatch(/^Unit 13:/);
    await lookThrough(page.locator("#views"));
    expect(await page.locator("#views .error").count()).toBe(0);
    expect(errors).toEqual([]);
    await page.context().close();
  });
});

test("the words work in an embed on a small phone", async () => {
  const address = "#preset=words&hidden=50&pace=max&embed=1";
  const { page, errors } = await browser.open(address, SMALL_PHONE);
  await converged(page);
  const figure = await lookAt(page.locator("#card-words"), "words");
  await figure.locator(".word-terms button").last().click();
  expect(await (await look(figure)).innerText()).toContain("“mouse” is nearest to");
  expect(await scrollsSideways(page)).toBe(false);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(errors).toEqual([]);
});

test("the planted card counts the directions found, now and at the start", async () => {
  const { page, errors } = await browser.open("#preset=planted&pace=max");
  await converged(page);
  const { W2 } = (await savedRun(page)).plain;
  const cosines = rowsOf(await plantedDirections()).map((one) => W2.map((w) => cosine(w, one)));
  const figure = await lookAt(page.locator("#card-planted"), "planted");
  const found = cosines.filter((row) => Math.max(...row) > 0.95).length;
  expect(found).toBeGreaterThan(100);
  expect(await numberOf(figure, "found")).toBe(found);

  for (const key of ["Home", "ArrowRight"]) await figure.getByRole("slider").press(key);
  const [unit] = descending(cosines[1]);
  expect(await figure.innerText()).toContain(`Direction 2 is nearest to unit ${unit + 1},`);
  await expectSoundViews(page);
  expect(await numberOf(page.locator("#view-unit"), "direction")).toBe(2);
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.press("#curve", "Home");
  // Units start as examples, and a few examples hold only one direction.
  await expect.poll(async () => numberOf(await look(figure), "found")).toBeLessThan(30);
  expect(errors).toEqual([]);
});

test("8,192 units are a list of which few rows exist, and the keyboard reaches the last", async () => {
  const address = "#sparsity=topk&k=2&hidden=8192&examples=1000";
  const { page, errors } = await browser.open(address, SMALL_PHONE);
  await reachIteration(page, 1);
  await pause(page);
  const list = await lookAt(page.locator("#card-tiles"), "units");
  const box = list.getByRole("listbox");
  const picked = () => box.getByRole("option", { selected: true }).textContent();
  expect(await list.innerText()).toContain("8,192 units");
  for (const key of ["End", "ArrowUp"]) await box.press(key);
  expect(await picked()).toMatch(/^Unit 8191\D/);
  expect(await box.getByRole("option").count()).toBeLessThan(30);
  expect(
    await box
      .locator("canvas")
      .last()
      .evaluate(({ width }) => width),
  ).toBe(8);

  await list.getByRole("searchbox").fill("4097");
  await page.keyboard.press("Enter");
  expect(await picked()).toMatch(/^Unit 4097\D/);
  expect(await scrollsSideways(page)).toBe(false);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.click("#inspect-unit");
  expect(await numberOf(await lookAt(page.locator("#view-unit"), "portrait"), "unit")).toBe(4097);
  expect(errors).toEqual([]);
});

test("the list can be chosen for a small model, and shows each unit's own filter", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  const view = await openView(page, "unit");
  await view.getByRole("button", { name: "Show as a list" }).click();
  const row = (await lookAt(view, "units")).getByRole("option", { name: /^Unit 7\b/ });
  await row.click();
  const encoder = (await lookAt(view, "portrait")).locator('[data-mosaic="encoder"] canvas');
  const pixels = (canvas: HTMLCanvasElement) => canvas.toDataURL();
  expect(await row.locator("canvas").evaluate(pixels)).toBe(await encoder.evaluate(pixels));
});

test.each(["topk", "l1"])("the views of %s on the digits, with the pad", async (sparsity) => {
  const address = `#preset=digits&sparsity=${sparsity}&hidden=36&examples=1000&pace=max`;
  const { page, errors } = await browser.open(address);
  await converged(page);
  const { plain, examples } = await savedRun(page);
  await expectSoundViews(page);
  const view = page.locator("#view-unit");
  const activations = examples.map((x) => plain.encode(x)[0]);
  expect(await numberOf(view, "zeros")).toBe(activations.filter((value) => value === 0).length);
  expect((await numberOf(view, "peak")) / Math.max(...activations)).toBeCloseTo(1, 1);
  expect((await view.innerText()).includes("largest of all the units")).toBe(sparsity === "topk");
  expect(await page.innerText('[data-part="answer"]')).toMatch(/^Unit \d+ answers most/);
  expect(errors).toEqual([]);
});

test("a failed download of the words' card is reported, and the run goes on", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  browser.site.drops = (file) => /words.*\.js$/.test(file);
  await page.evaluate(() => location.assign("#preset=words&hidden=20&pace=max"));
  expect(await page.innerText("#card-words .error")).toMatch(/could not be loaded/);
  expect((await converged(page)).iteration).toBeGreaterThan(0);
});
