/** The shipped page's views: how long the map takes, and what an open view costs training. */

import type { Page } from "playwright-core";
import { type Figure, median } from "./figures.ts";

const ROUNDS = 3;
const RATE_MS = 2000;

export async function views(page: Page, siteUrl: string): Promise<Figure[]> {
  await page.goto(`${siteUrl}#pace=max`);
  await page.click("#view-map > summary");
  const [runs, maps]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await page.waitForSelector('#status[data-state="converged"]', { state: "attached" });
    runs.push(await timeClick(page, "#restart", "#status", "converged"));
    maps.push(await timeClick(page, '#view-map [data-part="start"]', ".map-message", "complete"));
  }

  // Gradient descent goes on for as long as it is measured.
  await page.selectOption("#optimizer", "descent");
  await page.click("#restart");
  const [outOfSight, inSight]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const closed = await evaluationsWith(page, "#filters");
    await page.click("#view-walkthrough > summary");
    inSight.push((await evaluationsWith(page, '[data-part="gradient"]')) / closed);
    outOfSight.push((await evaluationsWith(page, "#filters")) / closed);
    await page.click("#view-walkthrough > summary");
  }

  const ratio = median(maps) / median(runs);
  return [
    { name: "one default run, flat out", value: median(runs), unit: "ms" },
    { name: "the map", value: median(maps), unit: "ms" },
    { name: "the map over one run", value: ratio, unit: "×", target: { atMost: 30 } },
    { name: "training's speed, walk-through out of sight", value: median(outOfSight), unit: "×" },
    { name: "training's speed, its gradients in sight", value: median(inSight), unit: "×" },
  ];
}

/** Beside the same cells under preconditioned L-BFGS, with the budget that it needs for them. */
export async function digitMap(page: Page, siteUrl: string, benchUrl: string): Promise<Figure[]> {
  await page.goto(`${siteUrl}#preset=digits&pace=max`);
  await page.click("#view-map > summary");
  await page.waitForSelector('#status[data-state="converged"]', { state: "attached" });
  const ms = await timeClick(page, '#view-map [data-part="start"]', ".map-message", "complete");
  await page.goto(benchUrl);
  const lbfgs: number = await page.evaluate("digitMapUnderLbfgs()");
  return [
    { name: "the map", value: ms, unit: "ms" },
    { name: "its cells under preconditioned L-BFGS", value: lbfgs, unit: "ms" },
    { name: "time against that", value: lbfgs / ms, unit: "×", target: { atLeast: 5 } },
  ];
}

/** From a click until an element, having changed, says `word` in its text or its state. */
async function timeClick(page: Page, control: string, watched: string, word: string) {
  await page.locator(control).scrollIntoViewIfNeeded();
  return page.evaluate(
    ([control, watched, word]) =>
      new Promise<number>((resolve) => {
        const element = document.querySelector(watched) as HTMLElement;
        const start = performance.now();
        let begun = false;
        new MutationObserver((_, observer) => {
          const ended = element.dataset.state === word || element.textContent?.includes(word);
          begun ||= !ended;
          if (!(begun && ended)) return;
          observer.disconnect();
          resolve(performance.now() - start);
        }).observe(element, { attributes: true, childList: true, subtree: true });
        document.querySelector<HTMLElement>(control)?.click();
      }),
    [control, watched, word],
  );
}

async function evaluationsWith(page: Page, inSight: string): Promise<number> {
  await page.locator(inSight).scrollIntoViewIfNeeded();
  await page.waitForTimeout(RATE_MS);
  const count = async () => Number(await page.textContent("#evaluations"));
  const before = await count();
  await page.waitForTimeout(RATE_MS);
  return (await count()) - before;
}
