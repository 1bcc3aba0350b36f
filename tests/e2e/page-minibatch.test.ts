import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { commandIn, useFolder } from "../support/command.ts";
import { converged, numberIn, pause, reachIteration, save } from "../support/page.ts";

const browser = useBrowser();
const folder = useFolder();
const { evaluate, python } = commandIn(folder);

const isEstimate = (page) =>
  page.$eval("#cost", (cost) => getComputedStyle(cost, "::before").content === '"≈"');

const GENTLE = "#optimizer=minibatch&pace=gentle";

test("estimates are marked, and a pause gives the exact cost without changing the run", async () => {
  const straight = await converged((await browser.open("#optimizer=minibatch&pace=max")).page);
  const { page, errors } = await browser.open(GENTLE);
  await reachIteration(page, 5);
  expect(await page.textContent("#cost")).toMatch(/^0\.\d{3}$/);
  expect(await isEstimate(page)).toBe(true);
  expect(await page.getAttribute("#curve", "aria-valuetext")).toContain("cost ≈");

  const paused = await pause(page);
  expect(await isEstimate(page)).toBe(false);
  await writeFile(join(folder, "paused.npz"), (await save(page, "save-npz")).buffer);
  expect((await evaluate("--from", "paused.npz")).cost).toBeCloseTo(paused.cost, 3);

  await page.selectOption("#pace", "max");
  await page.click("#play");
  expect(await converged(page)).toEqual(straight);
  expect(errors).toEqual([]);
});

test("a model that is saved from an estimate has its exact cost, and a replay goes on", async () => {
  const { page, errors } = await browser.open("#optimizer=minibatch&pace=max");
  const end = await converged(page);
  await page.focus("#curve");
  for (const key of ["Home", "PageUp"]) await page.keyboard.press(key);
  await expect.poll(() => page.textContent("#iteration")).toBe("10");
  expect(await isEstimate(page)).toBe(true);

  await writeFile(join(folder, "early.npz"), (await save(page, "save-npz")).buffer);
  const last = await python(`model = np.load("early.npz")
print(*model["history"][-1, [0, 2]], model["history_estimate"][-1])`);
  const [iteration, cost, estimate] = last.split(" ").map(Number);
  expect([iteration, estimate]).toEqual([10, 0]);
  expect((await evaluate("--from", "early.npz")).cost).toBeCloseTo(cost, 5);

  await page.click("#play");
  expect((await converged(page)).cost).toBeLessThan(1.005 * end.cost);
  expect(errors).toEqual([]);
});

test("a run that has settled goes on when asked, also after a reload", async () => {
  const { page, errors } = await browser.open("#preset=digits&hidden=16&pace=max");
  const settled = await converged(page);
  const evaluations = await numberIn(page, "evaluations");
  await expect
    .poll(() => page.locator("#kept-runs").textContent())
    .toContain(`iteration ${settled.iteration}`);
  await page.reload();
  expect(await converged(page)).toEqual(settled);
  expect(await page.textContent("#status")).toBe("Settled");

  await page.click("#go-on");
  await waitForState(page, "training");
  await reachIteration(page, settled.iteration + 10);
  const further = await pause(page);
  expect(further.cost).toBeLessThan(settled.cost);
  expect(await numberIn(page, "evaluations")).toBeLessThan(
    evaluations + 2 * (further.iteration - settled.iteration),
  );
  expect(await page.isVisible("#go-on")).toBe(false);
  expect(errors).toEqual([]);
});
