/** One Chromium and one server for a test file, and pages that report their errors. */

import axe from "axe-core";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll } from "vitest";
import { launchChromium } from "./chromium.ts";
import { trackWork } from "./idle.ts";
import { type Site, serveSite } from "./site.ts";

export interface OpenOptions extends BrowserContextOptions {
  /** Runs before the page loads, for routes and init scripts. */
  before?: (page: Page) => unknown;
  /** Opens another tab of this context, with the same storage. */
  context?: BrowserContext;
  /** Keeps the page until the file's last test, for a page opened in `beforeAll`. */
  keep?: boolean;
}

/** Call it once, at the top of a test file. Pages are closed after each test. */
export function useBrowser() {
  let browser: Browser;
  let site: Site;
  const contexts: BrowserContext[] = [];

  beforeAll(async () => {
    [browser, site] = await Promise.all([launchChromium(), serveSite()]);
  });
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    site.drops = () => false;
    site.holds = () => false;
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
  });

  /** Opens the site at `address`, such as "#seed=2", as a first-time visitor. */
  async function open(address = "", { before, context, keep, ...options }: OpenOptions = {}) {
    if (!context) {
      context = await browser.newContext({
        viewport: { width: 1366, height: 768 },
        // A service worker would answer before the routes that tests set.
        serviceWorkers: "block",
        ...options,
      });
      if (!keep) contexts.push(context);
    }
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const errors = collectErrors(page);
    await page.addInitScript(trackWork);
    await before?.(page);
    await page.goto(new URL(address, site.url).href);
    return { page, errors, context };
  }

  return {
    open,
    get site() {
      return site;
    },
  };
}

/** Uncaught exceptions and console errors, which include violations of the security policy. */
function collectErrors(page: Page) {
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  return errors;
}

export async function waitForState(page: Page, state: string, timeout = 120_000) {
  await page.waitForSelector(`#status[data-state="${state}"]`, { state: "attached", timeout });
}

/** What axe-core finds wrong with the page as it is now, one line for each rule. */
export async function accessibilityViolations(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
}
