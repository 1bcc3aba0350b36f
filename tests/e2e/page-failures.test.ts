import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import {
  converged,
  killTrainer,
  news,
  numberIn,
  pause,
  reachIteration,
  result,
  type,
  warnings,
} from "../support/page.ts";

const browser = useBrowser();

test.each([
  ["a photograph", /grass/, "Could not download the photographs"],
  ["the engine", /engine.*\.bin/, "Could not download the training engine"],
  ["the worker", /trainer/, "could not be downloaded"],
])("a failed download of %s gets a message and can be tried again", async (_, file, words) => {
  browser.site.drops = (name) => file.test(name);
  const { page } = await browser.open("#pace=max");
  await waitForState(page, "error");
  expect(await warnings(page)).toContain(words);
  browser.site.drops = () => false;
  await page.getByRole("button", { name: "Try again" }).click();
  expect((await converged(page)).cost).toBeLessThan(0.44);
  expect(await warnings(page)).toBe("");
});

test("a failed download of the page's own script gets a message too", async () => {
  browser.site.drops = (name) => name.endsWith(".js");
  const { page } = await browser.open();
  await page.getByText("The page has not started").waitFor({ state: "visible" });
  expect(await page.innerText("#stalled")).toMatch(/check the connection/);
});

test("a browser without wasm SIMD gets a message", async () => {
  const withoutSimd = (page) =>
    page.context().route(/trainer/, async (route) => {
      const response = await route.fetch();
      const body = `WebAssembly.validate = () => false;${await response.text()}`;
      await route.fulfill({ response, body });
    });
  const { page } = await browser.open("", { before: withoutSimd });
  await waitForState(page, "error");
  expect(await warnings(page)).toMatch(/SIMD/);
});

test("a preset that cannot be downloaded leaves a paused run untouched", async () => {
  const { page } = await browser.open("#pace=slow");
  await reachIteration(page, 1);
  const before = await pause(page);
  browser.site.drops = (name) => name.includes("mnist");
  await page.click("#preset-digits");
  await expect.poll(() => warnings(page)).toMatch(/download.*untouched/i);
  expect(await page.getAttribute("#status", "data-state")).toBe("paused");
  expect(await result(page)).toEqual(before);
  expect(await page.inputValue("#hidden")).toBe("25");
});

test("settings too large for memory are refused, typed or in a link", async () => {
  const { page, errors } = await browser.open("#patch=32&examples=2000000&pace=max");
  await converged(page);
  expect(await warnings(page)).toMatch(/GB/);
  expect(await page.inputValue("#examples")).toBe("10000");

  await type(page, "examples", 200);
  await type(page, "patch", 16);
  const before = await converged(page);
  await type(page, "examples", 2_000_000);
  await expect.poll(() => warnings(page)).toMatch(/GB.*untouched/);
  expect(await converged(page)).toEqual(before);
  expect(await page.inputValue("#examples")).toBe("200");
  expect(errors).toEqual([]);
});

test("a slow load can be cancelled", async () => {
  const { page, context } = await browser.open("#pace=max");
  const before = await converged(page);
  await context.route(/mnist/, () => {});
  await page.click("#preset-digits");
  await page.click("#cancel");
  expect(await converged(page)).toEqual(before);
  expect(await page.getAttribute("#preset-natural", "aria-pressed")).toBe("true");
});

test("a long ZCA shows its progress, and Cancel ends its worker", async () => {
  const { page, errors } = await browser.open("#preset=colour&pace=max&examples=2000&hidden=4");
  const before = await converged(page);
  const started = page.waitForEvent("worker", (worker) => worker.url().includes("trainer"));
  await type(page, "patch", 32);
  const ended = (await started).waitForEvent("close");
  await expect
    .poll(() => page.innerText("#status"), { timeout: 60_000 })
    .toMatch(/^Whitening the examples: [1-9]\d?%$/);
  await page.click("#cancel");
  await ended;
  expect(await converged(page)).toEqual(before);
  expect(await page.inputValue("#patch")).toBe("8");
  expect(errors).toEqual([]);
});

test("a killed worker is replaced, and the run goes on where it was", async () => {
  const { page, errors } = await browser.open("#pace=gentle");
  await reachIteration(page, 10);
  await killTrainer(page);
  await expect.poll(() => news(page)).toMatch(/stopped a background worker.*from iteration \d\d/);
  await waitForState(page, "training");
  expect(await numberIn(page, "iteration")).toBeGreaterThanOrEqual(10);
  await page.selectOption("#pace", "max");
  expect((await converged(page)).cost).toBeLessThan(0.44);
  await page.press("#curve", "Home");
  await page.waitForSelector('#filters[data-iteration="0"]');
  expect(errors).toEqual([]);
});

test("a worker that dies again at once is only replaced on request", async () => {
  const stopClock = (page) => page.addInitScript(() => (performance.now = () => 0));
  const { page } = await browser.open("#pace=max", { before: stopClock });
  for (const [beta, outcome] of [
    [2, "converged"],
    [4, "error"],
  ]) {
    await converged(page);
    await killTrainer(page);
    await type(page, "beta", beta);
    await waitForState(page, outcome);
  }
  await page.getByRole("button", { name: "Go on" }).click();
  expect((await converged(page)).cost).toBeLessThan(0.44);
  expect(await page.getAttribute("#filters", "data-beta")).toBe("4");
});
