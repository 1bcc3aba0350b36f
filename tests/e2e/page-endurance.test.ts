/** A seeded mix of everything a class might do. `ACTIONS=2000 SEED=2` makes it a long one. */

import { randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { idle, passFrames } from "../support/idle.ts";
import { converged, input, openFiles, picture, type } from "../support/page.ts";

const ACTIONS = Number(process.env.ACTIONS ?? 120);
const SEED = Number(process.env.SEED ?? 1);
const CHECKPOINTS = Math.max(4, Math.round(ACTIONS / 100));
const LINK = "#examples=1000&pace=max";

const GOOD = ["patches.npy", "patches.csv", "photo.JPG", "IMAGES.mat", "digits.idx3-ubyte"];
const BAD = ["patches-nan.npy", "photo-cut-short.jpg", "digits-not-found.gz", "flat-grey.png"];

const browser = useBrowser();

/** Each action with its weight. None waits for training, so they overtake each other. */
function actionsOn(page, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  // A message may lie over a button, and a real click would wait for it to go.
  const press = (selector) =>
    page.$$eval(selector, (all, at) => all[Math.floor(at * all.length)]?.click(), random());
  const key = (selector, key) => page.dispatchEvent(selector, "keydown", { key });
  const slide = () =>
    page.$eval(
      `#${pick(["lambda", "beta", "rho", "k", "l1"])}-slider`,
      (slider, share) => {
        slider.valueAsNumber = Math.round(share * slider.max);
        slider.dispatchEvent(new Event("input"));
      },
      1.2 * random() - 0.1,
    );
  const resize = () => {
    const [id, values] = pick([
      ["hidden", [1, 9, 25, 49, 0]],
      ["examples", [10, 300, 1000, -5]],
      ["seed", [1, 2, 3]],
    ]);
    return type(page, id, pick(values));
  };
  // A model hides the menus that it has no use for.
  const choose = (id, values) => () => page.selectOption(`#${id}`, pick(values), { force: true });
  return [
    [30, slide],
    [10, () => press("#play, #step, #restart, #new-seed, #pin")],
    [8, () => page.press("#curve", pick(["Home", "PageDown", "ArrowLeft", "ArrowRight", "End"]))],
    [3, () => key("#filters", pick(["ArrowRight", "End", "Escape"]))],
    [4, resize],
    [3, () => press("#models button")],
    [2, () => press("#presets button, #defaults")],
    [3, () => page.setInputFiles("#files", input(pick(GOOD)))],
    [2, () => page.setInputFiles("#files", input(pick(BAD)))],
    [2, choose("optimizer", ["preconditioned", "classic", "descent"])],
    [1, choose("pace", ["slow", "normal", "max"])],
    [1, choose("whitening", ["spectrum", "zca", "none"])],
    [2, () => press("#view-map [data-part=start]")],
    [2, () => press("#view-map td button:enabled")],
    [1, () => press("#views > details:not(#view-map) > summary")],
    // A message about files is not closed: `expectConsistent` waits on it for the reading to end.
    [2, () => press(".notice button:not([data-topic=files] .close), #kept-runs button, #cancel")],
    [5, () => passFrames(page, 18 * random())],
  ].flatMap(([weight, action]) => Array(weight).fill(action));
}

/** At rest, the picture must be of the settings and the iteration that the page names. */
async function expectConsistent(page) {
  await expect.poll(() => page.innerText("#news"), { timeout: 120_000 }).not.toMatch(/Reading /);
  const look = () =>
    page.evaluate(() => {
      const get = (id) => document.getElementById(id);
      get("latest").hidden || get("latest").click();
      if (get("play").textContent === "Pause") get("play").click();
      const { dataset, ariaLabel, hidden } = get("filters");
      const stale = ["lambda", "beta", "rho", "k", "l1"].filter(
        (name) => get(name).checkVisibility() && dataset[name] !== get(name).value,
      );
      if (dataset.iteration !== get("iteration").textContent) stale.push("iteration");
      if (!hidden && !ariaLabel.includes(` ${get("hidden").value} hidden`)) stale.push("hidden");
      return { state: get("status").dataset.state, stale };
    });
  await expect.poll(look, { timeout: 120_000 }).toEqual({ state: "paused", stale: [] });
  expect(await page.innerText("main")).not.toMatch(/NaN|Infinity|undefined/);
}

/** Returns to one fixed run, which must come out as it did at first, and weighs the page there. */
async function returnToStart(page, devtools) {
  await page.evaluate(() => {
    for (const view of document.querySelectorAll("#views > details:not(#view-map)"))
      view.open = false;
    for (const close of document.querySelectorAll(".notice .close")) close.click();
    document.querySelector("#pin[aria-pressed=true]")?.click();
  });
  await page.dispatchEvent("#filters", "keydown", { key: "Escape" });
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(0), { once: true });
        location.hash = hash;
      }),
    LINK,
  );
  await converged(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
  const megabytes = Math.round((usedSize + backingStorageSize) / 1e6);
  return { filters: await picture(page), megabytes, workers: page.workers().length };
}

test(`${ACTIONS} mixed actions leave no error, stale picture or leak`, {
  timeout: 180_000 + 2000 * ACTIONS,
}, async () => {
  const { page, context, errors } = await browser.open(LINK);
  const devtools = await context.newCDPSession(page);
  await converged(page);
  await page.$eval("#view-map > summary", (summary) => summary.click());
  const first = await returnToStart(page, devtools);

  const random = randomLcg(SEED);
  const actions = actionsOn(page, random);
  const weights = [];
  for (let checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
    for (let done = 0; done < ACTIONS / CHECKPOINTS; done++) {
      await actions[Math.floor(random() * actions.length)]();
      expect(await page.getAttribute("#status", "data-state")).not.toBe("error");
    }
    await expectConsistent(page);
    const { filters, megabytes, workers } = await returnToStart(page, devtools);
    expect(filters === first.filters, "the link gives its first result again").toBe(true);
    // The trainer, the views' inspector, and the map's workers if it is still running.
    expect(workers).toBeLessThanOrEqual(2 + (await page.evaluate("navigator.hardwareConcurrency")));
    expect(errors).toEqual([]);
    weights.push(megabytes);
  }
  console.log(`Megabytes on the page's thread: ${first.megabytes}, then ${weights.join(", ")}`);
  // The way back to a replaced run holds its θ for a while, so single readings may be higher.
  expect(Math.min(...weights.slice(-3))).toBeLessThan(first.megabytes + 25);
});

test("workers that were replaced are forgotten", async () => {
  const track = () => {
    window.started = [];
    window.Worker = class extends Worker {
      constructor(...input) {
        super(...input);
        window.started.push(new WeakRef(this));
      }
    };
  };
  const { page } = await browser.open(LINK, { before: (page) => page.addInitScript(track) });
  for (const seed of [2, 3, 4]) await type(page, "seed", seed);
  await converged(page);
  const held = async () => {
    await page.requestGC();
    return page.evaluate(() => window.started.map((worker) => worker.deref() !== undefined));
  };
  await expect.poll(held).toEqual([false, false, false, true]);
});

test("an idle page asks for no frames, timers or work", async () => {
  const { page } = await browser.open(LINK);
  await openFiles(page, input("patches.npy"));
  await waitForState(page, "converged");
  await idle(page);
  expect(await page.evaluate("work.begun")).toBeGreaterThan(10);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});
