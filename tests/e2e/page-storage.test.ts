import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { idle } from "../support/idle.ts";
import {
  converged,
  input,
  news,
  openFiles,
  pause,
  reachIteration,
  result,
  type,
  warnings,
} from "../support/page.ts";

const browser = useBrowser();

const stored = (page, { iteration }) =>
  expect.poll(() => page.textContent("#kept-runs")).toContain(`iteration ${iteration},`);

async function withOwnData(options = {}) {
  const opened = await browser.open("#examples=1000&pace=max", options);
  await openFiles(opened.page, input("patches.npy"));
  return { ...opened, own: await converged(opened.page) };
}

test("a reload keeps the user's data and its run, until the storage is cleared", async () => {
  const { page, own, errors } = await withOwnData();
  await stored(page, own);
  await page.reload();
  expect(await converged(page)).toEqual(own);
  await page.selectOption("#decision-scaling", "normalise");
  await expect.poll(() => page.textContent("#reading")).toMatch(/normalised/);
  await stored(page, await converged(page));

  await page.click("#clear-storage");
  await expect.poll(() => page.textContent("#kept-summary")).toMatch(/Nothing is stored/);
  await page.reload();
  await converged(page);
  expect(await page.textContent("#reading")).toMatch(/bundled/);
  expect(errors).toEqual([]);
});

test("a long run survives a reload, and a link wins over it but offers it", async () => {
  const { page, context } = await browser.open("#preset=digits&examples=1000&pace=max");
  await reachIteration(page, 3);
  const long = await pause(page);
  await stored(page, long);
  await page.reload();
  await waitForState(page, "paused");
  expect(await result(page)).toEqual(long);
  await page.close();

  const linked = (await browser.open("#seed=5&pace=max", { context })).page;
  expect((await converged(linked)).cost).toBeLessThan(0.44);
  await linked.getByRole("button", { name: "Open it" }).click();
  await waitForState(linked, "paused");
  expect(await result(linked)).toEqual(long);
});

test("a stored run that is slow to load gives way to a later choice", async () => {
  const { page, own } = await withOwnData();
  await page.click("#preset-natural");
  const natural = await converged(page);
  await stored(page, own);
  const open = page.getByRole("button", { name: "Open patches.npy" });
  // Storage answers in a later task, so the second click comes first.
  await open.evaluate((button) => {
    button.click();
    document.getElementById("restart").click();
  });
  await idle(page);
  expect(await converged(page)).toEqual(natural);
});

test("data that a preset replaces can be brought back, at once or later", async () => {
  const { page, own } = await withOwnData();
  await page.click("#preset-natural");
  await page.getByRole("button", { name: "Go back" }).click();
  expect(await converged(page)).toEqual(own);

  await page.click("#preset-natural");
  await converged(page);
  await page.reload();
  await converged(page);
  expect(await page.textContent("#reading")).toMatch(/bundled/);
  await page.getByRole("button", { name: "Open patches.npy" }).click();
  await expect.poll(() => page.textContent("#reading")).toMatch(/100 examples/);
  expect(await converged(page)).toEqual(own);
});

test("two tabs on one stored run each keep their own work", async () => {
  const { page, own, context } = await withOwnData();
  await stored(page, own);
  const second = (await browser.open("", { context })).page;
  expect(await converged(second)).toEqual(own);
  await type(second, "beta", 1);
  const ofSecond = await converged(second);
  await stored(second, ofSecond);

  await type(page, "beta", 9);
  const ofFirst = await converged(page);
  await expect.poll(() => news(page)).toMatch(/Another tab/);
  await stored(page, ofFirst);
  await Promise.all([page, second].map(idle));
  for (const [tab, expected] of [
    [page, ofFirst],
    [second, ofSecond],
  ]) {
    await tab.reload();
    expect(await converged(tab)).toEqual(expected);
  }
});

test("forbidden storage gets a message, and a replaced run can still be brought back", async () => {
  const forbid = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
  };
  const { page, own, errors } = await withOwnData({ before: (page) => page.addInitScript(forbid) });
  expect(await warnings(page)).toMatch(/does not allow storage.*save the model/);
  await page.click("#preset-natural");
  await page.getByRole("button", { name: "Go back" }).click();
  expect(await converged(page)).toEqual(own);
  expect(errors).toEqual([]);
});

test("full storage gets a message, and the run goes on", async () => {
  const limit = async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const { origin } = new URL(browser.site.url);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 20_000 });
  };
  const { page, own, errors } = await withOwnData({ before: limit });
  await expect.poll(() => warnings(page)).toMatch(/storage is full/);
  expect(await converged(page)).toEqual(own);
  expect(errors).toEqual([]);
});
