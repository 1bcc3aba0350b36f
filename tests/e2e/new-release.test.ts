/**
 * A new release takes over from the stored one. Puppeteer drives this: Playwright keeps a debugger on
 * each service worker, which then never stops as it would for a user.
 */

import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { findChrome } from "../../scripts/programs.ts";
import { ROOT } from "../../scripts/shell.ts";
import { useFolder } from "../support/command.ts";
import { input } from "../support/page.ts";
import { serveSite } from "../support/site.ts";

const folder = useFolder();

const textOf = (page, id) => page.$eval(`#${id}`, (element) => element.textContent);
const releases = (page) => page.evaluate(() => caches.keys());

async function converged(page) {
  await page.waitForSelector('#status[data-state="converged"]');
  const filters = await page.$eval("#filters", (canvas) => canvas.toDataURL());
  return { cost: await textOf(page, "cost"), iteration: await textOf(page, "iteration"), filters };
}

async function openFile(page, name, description) {
  await (await page.$("#files")).uploadFile(input(name));
  await expect.poll(() => textOf(page, "reading")).toMatch(description);
}

/** Without this, files that the browser happens to have kept could stand in for the stored ones. */
async function clearHttpCache(page) {
  await (await page.createCDPSession()).send("Network.clearBrowserCache");
}

test("a new release replaces the stored one, and open tabs and stored work go on", {
  timeout: 300_000,
}, async () => {
  const site = await serveSite();
  const chromium = await puppeteer.launch({
    executablePath: findChrome(),
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic"],
  });
  onTestFinished(() => chromium.close().then(site.close));
  const errors = [];
  const openTab = async () => {
    const tab = await chromium.newPage();
    tab.setDefaultTimeout(60_000);
    tab.on("pageerror", (error) => errors.push(error));
    tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await tab.goto(`${site.url}#pace=max`);
    await tab.waitForFunction(() => navigator.serviceWorker.controller, { polling: 100 });
    await converged(tab);
    return tab;
  };

  const old = await openTab();
  const page = await openTab();
  await openFile(page, "patches.npy", /^100 examples/);
  const work = await converged(page);
  await expect.poll(() => textOf(page, "kept-runs")).toContain(`iteration ${work.iteration},`);
  const [oldRelease] = await releases(page);

  // An open request delays the hand-over, for longer than Chromium lets an idle worker run.
  site.folder = await buildNextRelease();
  await writeFile(join(site.folder, "slow"), "");
  const slow = new AbortController();
  site.holds = (file) => file === "slow" && once(slow.signal, "abort");
  await old.evaluate(() => void fetch("slow"));
  await page.reload();
  expect(await page.title()).toBe("The next release");
  await expect.poll(() => newestWorker(page)).toBe("installed");
  await outliveIdleWorker(page, site.folder);
  slow.abort();
  await expect.poll(() => newestWorker(page), { timeout: 90_000 }).toBe("activated");
  expect(await releases(page)).toHaveLength(2);

  // The host has none of the old scripts now, and the old tab has yet to load those of its views.
  await clearHttpCache(old);
  await old.bringToFront();
  for (const view of await old.$$("details.view")) {
    await view.$eval("summary", (summary) => summary.click());
    await view.waitForSelector(".view-body > *");
    const [figure] = await visible(view, "[data-state]");
    if (figure) {
      await figure.scrollIntoView();
      await old.waitForFunction(({ dataset }) => dataset.state === "fresh", {}, figure);
    }
    expect(await visible(view, ".error")).toHaveLength(0);
  }
  await old.close();

  site.drops = () => true;
  await page.reload();
  expect(await page.title()).toBe("The next release");
  expect(await converged(page)).toEqual(work);
  await expect.poll(() => releases(page)).not.toContain(oldRelease);
  await clearHttpCache(page);
  await openFile(page, "IMAGES-v73.mat", /3 .*images/);
  expect(errors).toEqual([]);
});

/** Starts a service worker that has nothing to do, and waits until Chromium stops it. */
async function outliveIdleWorker(page, folder) {
  await writeFile(join(folder, "idle.js"), "");
  const devtools = await page.createCDPSession();
  const hasStopped = ({ scriptURL, status, runningStatus }) =>
    scriptURL.endsWith("idle.js") && status === "activated" && runningStatus === "stopped";
  const stopped = new Promise((resolve) =>
    devtools.on(
      "ServiceWorker.workerVersionUpdated",
      ({ versions }) => versions.some(hasStopped) && resolve(),
    ),
  );
  await devtools.send("ServiceWorker.enable");
  await page.evaluate(() => navigator.serviceWorker.register("idle.js", { scope: "idle/" }));
  await stopped;
  await devtools.detach();
}

async function visible(scope, selector) {
  const all = await scope.$$(selector);
  const shown = await Promise.all(all.map((element) => element.isVisible()));
  return all.filter((_, index) => shown[index]);
}

function newestWorker(page) {
  return page.evaluate(async () => {
    const { installing, waiting, active } = await navigator.serviceWorker.ready;
    return (installing ?? waiting ?? active).state;
  });
}

/** The same site under another title, with new names for all of its scripts. */
async function buildNextRelease() {
  const output = {
    entryFileNames: "assets/next-[hash].js",
    chunkFileNames: "assets/next-[hash].js",
  };
  await build({
    root: ROOT,
    logLevel: "error",
    plugins: [
      {
        name: "retitle",
        transformIndexHtml: (html) => html.replace(/<title>.*</, "<title>The next release<"),
      },
    ],
    build: { outDir: folder, rolldownOptions: { output } },
  });
  return folder;
}
