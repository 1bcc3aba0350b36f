import { existsSync, readdirSync } from "node:fs";
import { randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { edgesOfReference, edgesOnPage } from "../support/edges.ts";
import { idle } from "../support/idle.ts";
import {
  converged,
  numberIn,
  openFiles,
  pause,
  picture,
  reachIteration,
  result,
  shared,
  stopClock,
  type,
  warnings,
} from "../support/page.ts";

const browser = useBrowser();
const OLSHAUSEN = shared("data/olshausen/");

async function expectEdges(page) {
  const [learned, reference] = [await edgesOnPage(page), await edgesOfReference(page)];
  expect(learned.coherence).toBeGreaterThan(0.85 * reference.coherence);
  expect(learned.directions).toBeGreaterThanOrEqual(5);
}

test("it starts unasked, takes at least three seconds, and converges to edges", async () => {
  const { page, errors } = await browser.open();
  await waitForState(page, "training");
  const began = Date.now();
  const { cost } = await converged(page);
  expect(Date.now() - began).toBeGreaterThan(3000);
  expect(cost).toBeGreaterThan(0.4);
  expect(cost).toBeLessThan(0.44);
  await expectEdges(page);
  expect(await page.textContent("#cost")).toMatch(/^0\.\d{4}$/);
  expect(await page.textContent("#speed")).toMatch(/^[\d.,]+ iterations\/s · .*SIMD · 1 worker$/);
  expect(new URL(page.url()).hash).toBe("#lambda=0.0001&beta=3&rho=0.01&seed=1");
  expect(errors).toEqual([]);
});

test("without sparsity the same measure finds no edges", async () => {
  const { page } = await browser.open("#beta=0&pace=max");
  await converged(page);
  const [learned, reference] = [await edgesOnPage(page), await edgesOfReference(page)];
  expect(learned.coherence).toBeLessThan(0.7 * reference.coherence);
});

test.skipIf(!existsSync(OLSHAUSEN))("Olshausen's scenes give edges too", async () => {
  const { page } = await browser.open("#pace=max");
  const scenes = readdirSync(OLSHAUSEN).filter((name) => name.endsWith(".tif"));
  await openFiles(
    page,
    scenes.map((name) => OLSHAUSEN + name),
  );
  expect(Math.abs((await converged(page)).cost - 0.455)).toBeLessThan(0.015);
  await expectEdges(page);
});

test("units collapse under too much decay, are drawn flat, and come back", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  await type(page, "lambda", 0.01);
  expect((await converged(page)).cost).toBeGreaterThan(0.47);
  expect(await page.textContent("#filters-caption")).toMatch(/25 of 25 units collapsed.*decay/);
  expect((await edgesOnPage(page)).coherence).toBe(0);
  await type(page, "lambda", 0.0001);
  expect((await converged(page)).cost).toBeLessThan(0.44);
  expect(await page.textContent("#filters-caption")).not.toMatch(/collapsed/);
});

test("a link repeats its run, whatever the pace, the pauses and what came before", async () => {
  const link = "#lambda=0.00008&beta=2&rho=0.012&seed=7";
  const first = await browser.open(`${link}&pace=max`);
  const expected = await converged(first.page);

  await type(first.page, "lambda", 0.01);
  await converged(first.page);
  await type(first.page, "lambda", 0.00008);
  await first.page.click("#restart");
  expect(await converged(first.page)).toEqual(expected);

  const { page } = await browser.open(link);
  await reachIteration(page, 5);
  await pause(page);
  await page.click("#step");
  await page.click("#play");
  expect(await converged(page)).toEqual(expected);

  await page.click("#new-seed");
  expect((await converged(page)).filters).not.toBe(expected.filters);
  await page.evaluate((hash) => location.assign(hash), `${link}&pace=max`);
  await expect.poll(() => page.inputValue("#seed")).toBe("7");
  expect(await converged(page)).toEqual(expected);
});

test("hundreds of random slider moves give no NaN, error or stall", async () => {
  const { page, errors } = await browser.open("#pace=max");
  await reachIteration(page, 1);
  const random = randomLcg(2);
  const moves = Array.from({ length: 300 }, () => ({
    id: `${["lambda", "beta", "rho"][Math.floor(3 * random())]}-slider`,
    // A third of the moves end at one extreme or the other.
    share: Math.min(1, Math.max(0, 1.5 * random() - 0.25)),
    frames: random() < 0.2 ? 9 * random() : 0,
  }));
  const costs = await page.evaluate(async (moves) => {
    const seen = [];
    for (const { id, share, frames } of moves) {
      const slider = document.getElementById(id) as HTMLInputElement;
      slider.valueAsNumber = Math.round(share * Number(slider.max));
      slider.dispatchEvent(new Event("input"));
      await new Promise((resolve) => setTimeout(resolve));
      for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
      seen.push(Number(document.getElementById("cost")?.textContent));
    }
    return seen;
  }, moves);
  expect(costs.every(Number.isFinite)).toBe(true);
  expect(new Set(costs).size).toBeGreaterThan(30);

  await page.click("#defaults");
  expect((await converged(page)).cost).toBeLessThan(0.44);
  expect(await page.getAttribute("#filters", "data-lambda")).toBe("0.0001");
  expect(await warnings(page)).toBe("");
  expect(errors).toEqual([]);
});

test("a paused run moves by single steps only, and shows the cost under a new setting", async () => {
  const { page } = await browser.open("#pace=slow");
  await reachIteration(page, 1);
  const paused = await pause(page);
  await page.click("#step");
  await expect.poll(() => numberIn(page, "iteration")).toBe(paused.iteration + 1);
  expect(await picture(page)).not.toBe(paused.filters);

  await page.focus("#beta");
  await page.keyboard.press("ArrowUp");
  await page.waitForSelector('#filters[data-beta="3.1"]');
  expect(await numberIn(page, "iteration")).toBe(paused.iteration + 1);
  expect(await page.getAttribute("#status", "data-state")).toBe("paused");
});

test("the default optimiser is ahead of the classic one, and that of gradient descent", async () => {
  const costs = [];
  const { page } = await browser.open("#pace=slow");
  await reachIteration(page, 1);
  await pause(page);
  for (const optimizer of ["preconditioned", "classic", "descent"]) {
    await page.selectOption("#optimizer", optimizer);
    await page.click("#restart");
    await page.waitForSelector('#filters[data-iteration="0"]');
    await page.$eval("#step", (step: HTMLElement) => {
      for (let count = 0; count < 80; count++) step.click();
    });
    await page.waitForSelector('#filters[data-iteration="80"]');
    costs.push((await result(page)).cost);
  }
  expect(costs[0]).toBeLessThan(costs[1]);
  expect(costs[1]).toBeLessThan(costs[2]);
});

test("a bad value, typed or in a link, gets a message and the run goes on", async () => {
  const { page } = await browser.open("#lambda=<b>7</b>&beta=4&lamda=1&pace=max");
  await converged(page);
  expect(await warnings(page)).toMatch(/lambda must be .*"<b>7<\/b>".*no setting named "lamda"/);
  expect(await page.inputValue("#lambda")).toBe("0.0001");
  expect(await page.inputValue("#beta")).toBe("4");

  const before = await result(page);
  await type(page, "rho", 0.9);
  expect(await warnings(page)).toMatch(/rho must be a number from 0.001 to 0.5/);
  expect(await page.inputValue("#rho")).toBe("0.01");
  expect(await converged(page)).toEqual(before);
});

test("a number typed key by key does not act before it is complete", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  await stopClock(page);
  await page.locator("#lambda").selectText();
  await page.keyboard.type("0.000");
  expect(await page.getAttribute("#status", "data-state")).toBe("converged");
  await page.keyboard.type("12");
  await page.clock.resume();
  await page.waitForSelector('#filters[data-lambda="0.00012"]');
});

test("training goes on in a hidden tab, which has no frames", async () => {
  const hide = () => {
    Object.defineProperty(document, "hidden", { value: true });
    window.requestAnimationFrame = () => 0;
  };
  const { page } = await browser.open("", { before: (page) => page.addInitScript(hide) });
  await expect.poll(() => page.getAttribute("#status", "data-state")).toBe("converged");
  expect(await numberIn(page, "cost")).toBeLessThan(0.44);
});

test("a preset sets every control, and a long run stops when asked", async () => {
  const { page, errors } = await browser.open("#lambda=0.001&decoder=linear&pace=max");
  await reachIteration(page, 1);
  expect(browser.site.served.some(({ path }) => path.includes("mnist"))).toBe(false);
  await page.click("#preset-digits");
  await expect.poll(() => page.textContent("#reading")).toMatch(/MNIST.*10,000 examples of 784/);
  const ids = ["lambda", "rho", "hidden", "whitening", "decoder"];
  const shown = await Promise.all(ids.map((id) => page.inputValue(`#${id}`)));
  expect(shown).toEqual(["0.003", "0.1", "196", "none", "sigmoid"]);
  // Mini-batches are too quick to count as a long run.
  await page.selectOption("#optimizer", "classic");
  await expect.poll(() => page.textContent("#status")).toMatch(/Training for 0:\d\d/);
  const paused = await pause(page);
  await idle(page);
  expect(await result(page)).toEqual(paused);
  expect(errors).toEqual([]);
});
