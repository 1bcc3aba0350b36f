/** What the first release left in a browser, its model files on the page, and its links. */

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import {
  LINKS,
  MODELS,
  pinned,
  readControls,
  recordCosts,
  STORED,
} from "../fixtures/release-1/cases.js";
import { restoreDatabase } from "../fixtures/release-1/database.js";
import expected from "../fixtures/release-1/expected.json";
import { useBrowser } from "../support/browser.ts";
import { inMemory, largestDifference, onDisk, sourceOf } from "../support/files.ts";
import { idle } from "../support/idle.ts";
import {
  converged,
  numberIn,
  openFiles,
  pause,
  reachIteration,
  result,
  save,
  type,
} from "../support/page.ts";

const browser = useBrowser();
const pixelsOf = async (file) => (await sourceOf(file)).images[0].pixels;

async function atRest(page) {
  await page.waitForSelector('#status:is([data-state="paused"], [data-state="converged"])');
  return result(page);
}

async function openStored(name) {
  // An embedded page leaves the database alone.
  const { page, context } = await browser.open("#embed=1&examples=10");
  await page.evaluate(restoreDatabase, String(gunzipSync(readFileSync(pinned(`${name}.json.gz`)))));
  await page.close();
  return browser.open("", { context });
}

test.each(Object.keys(STORED))("the stored run %s opens whole, and goes on", async (name) => {
  const { cost, iteration, reading, controls } = expected.stored[name];
  const { page, errors } = await openStored(name);
  const opened = await atRest(page);
  expect(opened.iteration).toBe(iteration);
  expect(opened.cost / cost).toBeCloseTo(1, 3);
  expect(await page.textContent("#reading")).toBe(reading);
  expect(await page.evaluate(readControls)).toEqual(controls);
  const drawn = inMemory("filters.png", (await save(page, "save-filters")).buffer);
  const pictures = await Promise.all([drawn, onDisk(pinned(`${name}.png`))].map(pixelsOf));
  expect(largestDifference(...pictures)).toBeLessThan(1.5 / 255);

  await type(page, "lambda", 0.002);
  await idle(page);
  await page.click("#step");
  await idle(page);
  const later = await result(page);
  expect(later.cost).not.toBe(opened.cost);
  await page.reload();
  expect(await atRest(page)).toEqual(later);
  expect(errors).toEqual([]);
});

test("the files of a stored run can still be read in another way", async () => {
  const { page, errors } = await openStored("own-matrix");
  await converged(page);
  await page.selectOption("#decision-scaling", "normalise");
  await expect.poll(() => page.textContent("#reading")).toMatch(/normalised/);
  expect(errors).toEqual([]);
});

test.each(Object.entries(MODELS))("the page restores %s", async (name, { files }) => {
  const { page, errors } = await browser.open("#examples=100&pace=max");
  expect(await openFiles(page, [pinned(name), ...files])).toMatch(/The run is restored/);
  expect((await numberIn(page, "cost")) / expected.models[name].cost).toBeCloseTo(1, 3);
  expect(errors).toEqual([]);
});

test.each(LINKS)("%s gives the same settings and first steps", async (link) => {
  const { costs, controls } = expected.links[link];
  const before = (page) => page.addInitScript(recordCosts);
  // The changelog's upgrade step, for an experiment whose default is now mini-batches.
  const upgrade = link.includes("preset=digits") ? "&optimizer=preconditioned" : "";
  const { page } = await browser.open(`${link}${upgrade}&pace=slow`, { before });
  await reachIteration(page, 4);
  await pause(page);
  expect(await page.evaluate(readControls)).toEqual(controls);
  const shown = await page.evaluate("costs");
  for (const [at, cost] of costs.entries()) expect(shown[at + 1] / cost).toBeCloseTo(1, 3);
});
