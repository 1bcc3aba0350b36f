import { expect, test } from "vitest";
import { accessibilityViolations, useBrowser, waitForState } from "../support/browser.ts";
import { converged, input, numberIn, openFiles, type } from "../support/page.ts";

const browser = useBrowser();

const overflow = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** Brings up every part that is hidden at first. */
async function showEverything(page) {
  await openFiles(page, [input("photo.JPG"), input("flat-grey.png")]);
  await converged(page);
  await page.locator("#pin").dispatchEvent("click");
  await page.press("#filters", "Home");
  await page.press("#curve", "PageDown");
  await type(page, "rho", 7);
}

test.each(["light", "dark"])("axe finds nothing in %s", async (colorScheme) => {
  const { page } = await browser.open("#pace=max&examples=1000", { colorScheme });
  await showEverything(page);
  expect(await accessibilityViolations(page)).toEqual([]);
  const embedded = await browser.open("#pace=max&examples=1000&embed=1", { colorScheme });
  await converged(embedded.page);
  expect(await accessibilityViolations(embedded.page)).toEqual([]);
});

test.each([
  [1366, 768],
  [1366, 650],
  [1024, 768],
  [1920, 1080],
])("controls, filters and curve share one screen of %i×%i", async (width, height) => {
  const { page } = await browser.open("#pace=max&examples=1000", { viewport: { width, height } });
  await converged(page);
  const stage = await page.locator(".stage").boundingBox();
  expect(stage.y + stage.height).toBeLessThanOrEqual(height);
  expect((await page.locator("#filters").boundingBox()).width).toBeGreaterThan(width / 4);
  expect(await overflow(page)).toBe(0);
});

test.each([
  ["a small phone", 360, 640],
  ["a laptop at 200% zoom", 683, 384],
])("nothing overflows on %s", async (_, width, height) => {
  const { page } = await browser.open("#pace=max&examples=1000", { viewport: { width, height } });
  await showEverything(page);
  expect(await overflow(page)).toBe(0);
});

test("a finger moves a slider, picks a unit and replays", async () => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const { page } = await browser.open("#pace=max&examples=1000", phone);
  await converged(page);
  await page.tap("#beta-slider");
  await expect.poll(async () => Number(await page.inputValue("#beta"))).toBeCloseTo(15, -1);
  const { iteration } = await converged(page);
  await page.tap("#filters");
  await expect.poll(() => page.textContent("#filters-caption")).toMatch(/^Unit 13/);
  await page.tap("#curve");
  await expect.poll(() => numberIn(page, "iteration")).toBeLessThan(iteration);
});

test("a link on the first screen leads to the views, keyboard and all", async () => {
  const { page } = await browser.open("#examples=1000&pace=max");
  await page.getByRole("button", { name: "See why it works" }).click();
  expect((await page.locator("#view-experiments").boundingBox()).y).toBeLessThan(400);
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").innerText()).toMatch(/^Things to try/);
});

test("the Tab key reaches every control of the first screen", async () => {
  const { page } = await browser.open("#pace=max&examples=1000");
  await converged(page);
  const reached = [];
  for (let presses = 0; presses < 32; presses++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.id));
  }
  const controls = await page.$$eval(".stage :is(button, input, select, #filters, #curve)", (all) =>
    all.filter((control) => control.checkVisibility()).map(({ id }) => id),
  );
  expect(reached).toEqual(expect.arrayContaining(controls));
  await page.press("#lambda-slider", "ArrowRight");
  expect(await page.getAttribute("#lambda-slider", "aria-valuetext")).toBe("0.00011");
});

test("a screen reader hears the outcome of a run, not its iterations", async () => {
  const { page } = await browser.open();
  await waitForState(page, "training");
  await page.evaluate(() => {
    const announcer = document.getElementById("announcer");
    window.heard = [];
    const listen = () => window.heard.push(announcer.textContent);
    new MutationObserver(listen).observe(announcer, { childList: true });
  });
  await expect.poll(() => page.textContent("#announcer")).toMatch(/^Converged at a cost of 0\.4/);
  expect((await page.evaluate(() => window.heard)).length).toBeLessThanOrEqual(2);
});

test("with reduced motion the result comes without the animation", async () => {
  const { page } = await browser.open("", { reducedMotion: "reduce" });
  expect(await page.inputValue("#pace")).toBe("max");
});
