/** A job through the built page, on a first visit. */

import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import type { Job } from "./jobs.ts";

/** Milliseconds from the user's first act to the result. */
export async function timePage(browser: Browser, siteUrl: string, folder: string, job: Job) {
  const context = await browser.newContext({ serviceWorkers: "block" });
  try {
    const page = await context.newPage();
    page.setDefaultTimeout(300_000);
    if (job.task !== "prepare") {
      await page.goto(`${siteUrl}#pace=max&examples=500`);
      await appears(page, '#status[data-state="converged"]');
    }
    const start = performance.now();
    await act(page, siteUrl, folder, job);
    return performance.now() - start;
  } finally {
    await context.close();
  }
}

async function act(page: Page, siteUrl: string, folder: string, { task, files, settings }: Job) {
  if (task === "prepare") {
    const link = Object.entries(settings).map((entry) => entry.join("="));
    await page.goto(`${siteUrl}#${link.join("&")}`);
    return appears(page, "#filters[data-iteration]");
  }
  await page.setInputFiles(
    "#files",
    files.map((name) => join(folder, name)),
  );
  if (task === "check")
    return appears(page, '#check-answer:is([data-state="right"], [data-state="wrong"])');
  await page.waitForFunction(() =>
    /^(?!Reading )./.test(document.querySelector('#news [data-topic="files"]')?.textContent ?? ""),
  );
  if (task === "copyModel") {
    const button = `#save-${files[0].slice(-3)}`;
    await Promise.all([page.waitForEvent("download"), page.dispatchEvent(button, "click")]);
  }
}

/** It looks in every frame, where `waitForSelector` backs off to twice a second. */
async function appears(page: Page, selector: string): Promise<void> {
  await page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector);
}
