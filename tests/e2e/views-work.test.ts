/** When the views work, when they must not, and what they do when a worker fails. */

import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { idle } from "../support/idle.ts";
import { converged, numberIn, reachIteration, type } from "../support/page.ts";
import {
  look,
  lookAt,
  numberOf,
  openView,
  textOf,
  watchWorkers,
  workersNamed,
} from "../support/views.ts";

const browser = useBrowser();
/** Gradient descent does not converge within any test, so the model keeps changing. */
const ENDLESS = "#optimizer=descent&examples=2000&pace=max";

/** How often anything within the views changes while training takes a hundred steps. */
async function workDuringTraining(page) {
  const before = await workersNamed(page, "inspector");
  await page.evaluate(() => {
    window.changes = 0;
    window.observer?.disconnect();
    window.observer = new MutationObserver((records) => {
      window.changes += records.filter((record) => record.attributeName !== "data-state").length;
    });
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    window.observer.observe(document.getElementById("views"), everything);
  });
  await reachIteration(page, (await numberIn(page, "iteration")) + 100);
  // A real click would scroll to the button.
  const toggle = () => page.$eval("#play", (button) => button.click());
  await toggle();
  await idle(page);
  const queries = (await workersNamed(page, "inspector")).messages - before.messages;
  const changes = await page.evaluate("changes");
  await toggle();
  return { queries, changes };
}

test("closed views are not even downloaded", async () => {
  const requests = [];
  const before = (page) => {
    page.on("request", (request) => requests.push(request.url()));
    return watchWorkers(page);
  };
  const { page } = await browser.open(ENDLESS, { before });
  await page.locator("#view-map").scrollIntoViewIfNeeded();
  expect(await workDuringTraining(page)).toEqual({ queries: 0, changes: 0 });
  expect((await workersNamed(page, "inspector")).started).toBe(0);
  const ofWalkthrough = () => requests.filter((url) => /walkthrough|stix/.test(url));
  expect(ofWalkthrough()).toEqual([]);
  await openView(page, "walkthrough");
  expect(ofWalkthrough()).not.toEqual([]);
});

test("a view follows training in sight, and does nothing once scrolled away or closed", async () => {
  const { page, errors } = await browser.open(ENDLESS, { before: watchWorkers });
  const portrait = (await openView(page, "unit")).locator('[data-part="portrait"]');
  const expectWork = async () => {
    await portrait.scrollIntoViewIfNeeded();
    await expect.poll(() => portrait.getAttribute("data-state")).not.toBe("foreign");
    await expect.poll(async () => (await workDuringTraining(page)).queries).toBeGreaterThan(0);
  };
  const expectRest = async () => {
    await expect.poll(async () => (await workersNamed(page, "inspector")).alive).toBe(0);
    expect(await workDuringTraining(page)).toEqual({ queries: 0, changes: 0 });
  };

  await expectWork();
  await page.evaluate(() => scrollTo(0, 0));
  await expectRest();
  await expectWork();
  await page.click("#view-unit > summary");
  await expectRest();
  expect(errors).toEqual([]);
});

test("a view does nothing in a hidden tab, and catches up when the tab returns", async () => {
  const { page } = await browser.open(ENDLESS, { before: watchWorkers });
  const portrait = (await openView(page, "unit")).locator('[data-part="portrait"]');
  await portrait.scrollIntoViewIfNeeded();
  await expect.poll(async () => (await workDuringTraining(page)).queries).toBeGreaterThan(0);
  // A headless browser hides no tab, so the page is only told that it is hidden.
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  await setHidden(true);
  await expect.poll(async () => (await workersNamed(page, "inspector")).alive).toBe(0);
  expect(await workDuringTraining(page)).toEqual({ queries: 0, changes: 0 });
  await setHidden(false);
  await expect.poll(async () => (await workDuringTraining(page)).queries).toBeGreaterThan(0);
});

test("an open view asks nothing more once the run has converged", async () => {
  const { page } = await browser.open("#pace=max", { before: watchWorkers });
  await converged(page);
  await lookAt(await openView(page, "unit"), "portrait");
  await idle(page);
  expect(await workersNamed(page, "inspector")).toMatchObject({ started: 1, alive: 1 });
});

test("after quick changes of data and size, a view shows the last", async () => {
  const { page, errors } = await browser.open("#examples=1000&pace=max", { before: watchWorkers });
  const view = await openView(page, "walkthrough");
  const figure = view.locator('[data-part="parameters"]');
  for (const settings of ["patch=12", "hidden=49", "preset=colour", "patch=5&hidden=7"]) {
    await figure.scrollIntoViewIfNeeded();
    const { started } = await workersNamed(page, "inspector");
    await page.evaluate((hash) => location.assign(hash), `#examples=1000&pace=max&${settings}`);
    // The next change comes while the inspector works on this one.
    await expect
      .poll(async () => (await workersNamed(page, "inspector")).started)
      .toBeGreaterThan(started);
  }
  await expect.poll(() => textOf(view, "h×v")).toBe("7×25");
  await converged(page);
  const b2 = (await look(figure)).locator('[data-mosaic="b2"] canvas');
  expect(await b2.evaluate((canvas) => canvas.width)).toBe(5);
  expect(await view.locator(".error").count()).toBe(0);
  expect(errors).toEqual([]);
});

test("a failed download of the inspector is reported, and can be tried again", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  browser.site.drops = (file) => file.includes("worker");
  const view = await openView(page, "unit");
  await view.locator('[data-part="portrait"]').scrollIntoViewIfNeeded();
  const alert = view.locator('[data-part="portrait"] + [role="alert"]');
  expect(await alert.innerText()).toMatch(/check the connection/);

  browser.site.drops = () => false;
  await alert.getByRole("button", { name: "Try again" }).click();
  expect(await numberOf(await lookAt(view, "portrait"), "rhoHat")).toBeCloseTo(0.011, 2);
  expect(await alert.count()).toBe(0);
});

test("a failed download of a view is reported, and the run goes on", async () => {
  const { page } = await browser.open("#pace=max");
  await converged(page);
  browser.site.drops = (file) => file.includes("walkthrough");
  expect(await (await openView(page, "walkthrough")).innerText()).toMatch(/could not be loaded/);
  await type(page, "lambda", 0.01);
  expect((await converged(page)).cost).toBeCloseTo(0.494, 2);
});
