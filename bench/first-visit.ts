/** The shipped page on a first visit: from its first point to the painted classic result. */

import type { Browser } from "playwright-core";

/** A browser that has never seen the page, and so has compiled none of it. */
export async function firstVisit(
  launch: () => Promise<Browser>,
  siteUrl: string,
  seed: number,
  target: number,
): Promise<{ ms: number; evaluations: number }> {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.addInitScript(`globalThis.__name = (value) => value; globalThis.timing = (${watch})(${target})`);
    await page.goto(`${siteUrl}#seed=${seed}&pace=max`, { waitUntil: "commit" });
    return await page.evaluate("timing");
  } finally {
    await browser.close();
  }
}

/** Runs in the page, before its own scripts. */
function watch(target: number) {
  const read = (id: string) => Number(document.getElementById(id)?.textContent);
  let start: number | undefined;
  return new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!(read("cost") > 0)) return;
      start ??= performance.now();
      if (read("cost") > target) return;
      observer.disconnect();
      const [began, evaluations] = [start, read("evaluations")];
      // The task after the frame's callbacks, by which time the frame has been rendered.
      setTimeout(() => resolve({ ms: performance.now() - began, evaluations, at: began }));
    }).observe(document, { childList: true, characterData: true, subtree: true });
  });
}
