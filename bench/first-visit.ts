/** The shipped page on a first visit: from its first point to the painted classic result. */

import type { Browser, Page } from "playwright-core";
import { type Figure, median } from "./figures.ts";
import type { pageProblem } from "./page/convergence.ts";

const SEEDS = [1, 2, 3, 4, 5];

type Problem = Awaited<ReturnType<typeof pageProblem>>;

interface Visit {
  /** From the request for the page to its first point, and from there to the result. */
  loadingMs: number;
  ms: number;
}

/** `benchPage` has the peer. Each visit gets a new browser, which has compiled none of the site. */
export async function firstVisit(
  benchPage: Page,
  launch: () => Promise<Browser>,
  siteUrl: string,
): Promise<Figure[]> {
  const runs: (Visit & Problem)[] = [];
  for (const seed of SEEDS) {
    const problem: Problem = await benchPage.evaluate(`pageProblem(${seed})`);
    runs.push({
      ...problem,
      ...(await visit(launch, `${siteUrl}#seed=${seed}&pace=max`, problem.target)),
    });
  }
  const typical = (key: keyof (typeof runs)[number]) => median(runs.map((run) => run[key]));
  const ratio = (slow: "peerMs" | "plainMs" | "warmMs", fast: "plainMs" | "warmMs" | "ms") =>
    median(runs.map((run) => run[slow] / run[fast]));
  return [
    { name: "from the request to the first point", value: typical("loadingMs"), unit: "ms" },
    { name: "from there to the painted result", value: typical("ms"), unit: "ms" },
    { name: "the same run in a warm worker", value: typical("warmMs"), unit: "ms" },
    { name: "TensorFlow.js by hand, plain L-BFGS, warm", value: typical("peerMs"), unit: "ms" },
    {
      name: "the kernel's share: both under plain L-BFGS",
      value: ratio("peerMs", "plainMs"),
      unit: "×",
    },
    { name: "the optimiser's share", value: ratio("plainMs", "warmMs"), unit: "×" },
    { name: "the cold page's share", value: ratio("warmMs", "ms"), unit: "×" },
    {
      name: "the page against TensorFlow.js",
      value: ratio("peerMs", "ms"),
      unit: "×",
      target: { atLeast: 14 },
    },
  ];
}

export async function visit(
  launch: () => Promise<Browser>,
  url: string,
  target: number,
): Promise<Visit> {
  const browser = await launch();
  try {
    // A browser has much to do in its first seconds, which a visitor's has long done.
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.waitForTimeout(2000);
    // The TypeScript loader wraps inner functions in this helper, which the page lacks.
    await page.addInitScript(
      `globalThis.__name = (value) => value; globalThis.timing = (${watch})(${target})`,
    );
    await page.goto(url, { waitUntil: "commit" });
    return await page.evaluate("timing");
  } finally {
    await browser.close();
  }
}

/** Runs in the page, before its own scripts. A run that ends above the target never arrives. */
function watch(target: number): Promise<Visit> {
  let first: number | undefined;
  return new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      const cost = Number(document.getElementById("cost")?.textContent);
      if (!(cost > 0)) return;
      first ??= performance.now();
      const loadingMs = first;
      if (cost <= target) {
        observer.disconnect();
        // The task after the frame's callbacks, by which time the frame has been rendered.
        setTimeout(() => resolve({ loadingMs, ms: performance.now() - loadingMs }));
      } else if (document.getElementById("status")?.dataset.state === "converged") {
        resolve({ loadingMs, ms: Infinity });
      }
    }).observe(document, { childList: true, characterData: true, subtree: true });
  });
}
