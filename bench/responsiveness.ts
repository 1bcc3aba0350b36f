/** The shipped page while a slider is dragged: how soon it answers, and what blocks its thread. */

import type { Page } from "playwright-core";
import { type Figure, median } from "./figures.ts";

const MOVES = 150;

export async function responsiveness(page: Page, siteUrl: string): Promise<Figure[]> {
  await page.goto(siteUrl);
  await page.waitForSelector('#status[data-state="training"]', { state: "attached" });
  // The TypeScript loader wraps inner functions in this helper, which the page lacks.
  await page.evaluate("globalThis.__name = (value) => value");
  const { delays, longTasks } = await page.evaluate(drag, MOVES);
  return [
    {
      name: "slider to painted frame, median",
      value: median(delays),
      unit: "ms",
      target: { atMost: 50 },
    },
    {
      name: "moves answered within 50 ms",
      value: (100 * delays.filter((ms) => ms < 50).length) / MOVES,
      unit: "%",
    },
    {
      name: "slider to painted frame, slowest",
      value: Math.max(...delays),
      unit: "ms",
      target: { atMost: 50 },
    },
    { name: "main-thread tasks over 50 ms", value: longTasks, unit: "", target: { atMost: 0 } },
  ];
}

/** Runs in the page. It starts during the first run, and moves each slider up and down in turn. */
async function drag(moves: number) {
  let longTasks = 0;
  new PerformanceObserver((list) => {
    longTasks += list.getEntries().length;
  }).observe({ type: "longtask" });
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const filters = document.getElementById("filters") as HTMLCanvasElement;
  const delays: number[] = [];
  await pause(1000);

  for (let move = 0; move < moves; move++) {
    const name = ["lambda", "beta", "rho"][Math.floor(move / 10) % 3];
    const slider = document.getElementById(`${name}-slider`) as HTMLInputElement;
    const box = document.getElementById(name) as HTMLInputElement;
    const start = performance.now();
    slider.valueAsNumber += move % 10 < 5 ? 2 : -2;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise<void>((painted) => {
      const observer = new MutationObserver(() => {
        if (Number(filters.dataset[name]) !== box.valueAsNumber) return;
        observer.disconnect();
        // The task after the frame's callbacks, by which time the frame has been rendered.
        setTimeout(painted);
      });
      observer.observe(filters, { attributes: true });
    });
    delays.push(performance.now() - start);
    // Moves land at every phase of the frame.
    await pause((move * 7) % 40);
  }
  return { delays, longTasks };
}
