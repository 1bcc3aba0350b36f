import { once } from "node:events";
import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { converged, input, openFiles, save, warnings } from "../support/page.ts";
import { openEveryView } from "../support/tour.ts";
import { sampleWorkspace } from "../support/workspaces.ts";

const browser = useBrowser();

async function firstVisit(address = "#pace=max") {
  browser.site.served.length = 0;
  const opened = await browser.open(address, { serviceWorkers: "allow" });
  await opened.page.waitForFunction(() => navigator.serviceWorker.controller, null, {
    polling: 100,
  });
  return opened;
}

async function goOffline({ context }) {
  browser.site.drops = () => true;
  await context.setOffline(true);
}

async function goOnline({ context }) {
  browser.site.drops = () => false;
  await context.setOffline(false);
}

/** Without this, files that the browser happens to have kept could stand in for the stored ones. */
async function clearHttpCache({ context, page }) {
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
}

test("the default run trains on 1.3 MB, and nothing is downloaded twice", async () => {
  const { site } = browser;
  site.served.length = 0;
  // The first run must need nothing that the service worker's installation brings.
  const trained = new AbortController();
  site.holds = (file) =>
    file === "service-worker.js" && !trained.signal.aborted && once(trained.signal, "abort");
  const { page, errors } = await browser.open("#pace=max", { serviceWorkers: "allow" });
  await converged(page);
  const bytes = site.served.reduce((sum, { bytes }) => sum + bytes, 0);
  const listing = site.served.map(({ path, bytes }) => `${bytes} ${path}`).join("\n");
  console.log(`Before the default run trains: ${bytes} bytes`);
  expect(bytes, listing).toBeLessThanOrEqual(1_300_000);

  trained.abort();
  await expect.poll(() => page.textContent("#offline-summary")).toMatch(/works offline/);
  const large = site.served.filter(({ bytes }) => bytes > 50_000).map(({ path }) => path);
  expect(large).toEqual([...new Set(large)]);
  expect(large.filter((path) => /mnist|vectors|words-.*txt/.test(path))).toEqual([]);
  expect(site.served.filter(({ status }) => status !== 200)).toEqual([]);
  expect(errors).toEqual([]);
});

test("after one visit, training and every view work with no network", async () => {
  const visit = await firstVisit();
  const online = await converged(visit.page);
  await clearHttpCache(visit);
  await goOffline(visit);
  await visit.page.close();

  const { page, errors } = await browser.open("#seed=1&pace=max", { context: visit.context });
  expect(await converged(page)).toEqual(online);
  await openEveryView(page);
  await page.click("#preset-colour");
  await expect.poll(() => page.inputValue("#hidden")).toBe("100");
  await waitForState(page, "training");
  expect(await warnings(page)).toBe("");
  expect(errors).toEqual([]);
});

test("after one visit, files are opened, saved and checked with no network", async () => {
  const visit = await firstVisit();
  const { page, errors } = visit;
  await converged(page);
  const { page: online } = await browser.open("#pace=max");
  const costWith = async (page, name) => {
    await converged(page);
    expect(await openFiles(page, input(name))).not.toMatch(/could not|cannot/);
    return (await converged(page)).cost;
  };
  const [table, photograph] = [
    await costWith(online, "patches.csv"),
    await costWith(online, "photo.JPG"),
  ];
  await clearHttpCache(visit);
  await goOffline(visit);

  expect(await costWith(page, "patches.csv")).toBe(table);
  expect(await costWith(page, "photo.JPG")).toBe(photograph);
  expect(await openFiles(page, input("IMAGES-v73.mat"))).toMatch(/3 .*images/);
  expect(await openFiles(page, input("microscope-12bit.tif"))).toMatch(/1 .*image/);
  expect((await save(page, "save-filters")).buffer.toString("latin1", 1, 4)).toBe("PNG");
  expect(await openFiles(page, await save(page, "save-mat"))).toMatch(/restored/);
  await page.setInputFiles("#files", sampleWorkspace("no-half.mat"));
  await page.waitForSelector('[data-mistake="no-half"]');
  expect(errors.filter((error) => !error.includes("net::ERR"))).toEqual([]);
});

test("the page says what does not work offline yet, and a button stores it", async () => {
  const visit = await firstVisit();
  const { page, context } = visit;
  const summary = () => page.textContent("#offline-summary");
  await expect.poll(summary).toMatch(/except for the digits and the words/);
  await goOffline(visit);
  await page.click("#keep-offline");
  await expect.poll(summary).toMatch(/download failed/);

  await goOnline(visit);
  await page.click("#keep-offline");
  await expect.poll(summary).toBe("This page works offline.");
  await expectDigitsOffline(context);
  const words = await browser.open("#preset=words&hidden=20&examples=500&pace=max", { context });
  await converged(words.page);
  await expect.poll(() => words.page.innerText("#card-words")).toMatch(/mouse/);
  expect(await warnings(words.page)).toBe("");
});

test("the digits say so when they are missing offline, and are kept once used", async () => {
  const visit = await firstVisit();
  const { page, context } = visit;
  const natural = await converged(page);
  await goOffline(visit);
  await page.click("#preset-digits");
  await expect.poll(() => warnings(page)).toMatch(/offline/);
  expect(await converged(page)).toEqual(natural);

  await goOnline(visit);
  await page.click("#preset-digits");
  await expect.poll(() => page.textContent("#reading")).toMatch(/digits/);
  await expect.poll(() => page.textContent("#offline-summary")).toBe(WITHOUT_WORDS);
  await page.close();
  await expectDigitsOffline(context);
});

test("digits that a first visit links to are kept without a second download", async () => {
  const { page, context } = await firstVisit(DIGITS);
  await expect.poll(() => page.textContent("#offline-summary")).toBe(WITHOUT_WORDS);
  expect(browser.site.served.filter(({ path }) => path.includes("mnist"))).toHaveLength(1);
  await page.close();
  await expectDigitsOffline(context);
});

const WITHOUT_WORDS = "This page works offline, except for the words.";
const DIGITS = "#preset=digits&examples=100&hidden=4&pace=max";

async function expectDigitsOffline(context) {
  await clearHttpCache({ context, page: await context.newPage() });
  await goOffline({ context });
  const { page } = await browser.open(DIGITS, { context });
  await converged(page);
  expect(await page.textContent("#reading")).toMatch(/digits/);
  expect(await warnings(page)).toBe("");
}
