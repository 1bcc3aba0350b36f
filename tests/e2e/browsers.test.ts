/** The main job in Chromium, with either build of the engine, in Firefox and in WebKit. */

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { beforeAll, expect, test } from "vitest";
import { findFirefox } from "../../scripts/programs.ts";
import { ROOT } from "../../scripts/shell.ts";
import { useBrowser, waitForState } from "../support/browser.ts";
import { input } from "../support/page.ts";
import { SITE_DIR, serveSite } from "../support/site.ts";
import { launchWebKit } from "../support/webkit.ts";
import { sampleWorkspace } from "../support/workspaces.ts";

const browser = useBrowser();
const ADDRESS = "#seed=1&pace=max";
const TIMEOUT = 150_000;

const enginesAmong = (served: { path: string }[]) =>
  new Set(served.flatMap(({ path }) => /engine-(\w+)/.exec(path)?.[1] ?? []));

const fromDisk = (folder: string) => pathToFileURL(join(folder, "index.html")).href;

let chromiumCost: number;

beforeAll(async () => {
  const { page } = await browser.open(ADDRESS);
  await waitForState(page, "converged");
  chromiumCost = Number(await page.textContent("#cost"));
});

function expectSameCost(text: string | null) {
  expect(chromiumCost).toBeLessThan(0.44);
  expect(Math.abs(Number(text) / chromiumCost - 1)).toBeLessThan(0.005);
}

test("Chromium downloads the relaxed build alone", () => {
  expect(enginesAmong(browser.site.served)).toEqual(new Set(["relaxed"]));
});

test("a browser without relaxed SIMD, like Safari, trains with the other build", async () => {
  // Chromium has no switch for it, so each script is given a WebAssembly.validate that refuses it.
  const refuseRelaxed = `{
    const { validate } = WebAssembly;
    const isRelaxed = (byte, at, bytes) => byte === 0xfd && bytes[at + 1] > 0x7f && bytes[at + 2] === 2;
    WebAssembly.validate = (bytes) => !bytes.some(isRelaxed) && validate(bytes);
  }`;
  browser.site.served.length = 0;
  const { page, errors } = await browser.open(ADDRESS, {
    before: (page) =>
      page.context().route("**/*.js", async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: refuseRelaxed + (await response.text()) });
      }),
  });
  await waitForState(page, "converged");
  expect(enginesAmong(browser.site.served)).toEqual(new Set(["simd128"]));
  expectSameCost(await page.textContent("#cost"));
  expect(errors).toEqual([]);
});

test("Firefox ends within 0.5% of Chromium, and offline does so again, with views and files", {
  timeout: 400_000,
}, async () => {
  // Playwright drives only its own patched Firefox; Puppeteer speaks WebDriver BiDi to any.
  const firefox = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: TIMEOUT,
  });
  const site = await serveSite();
  try {
    const page = await firefox.newPage();
    page.setDefaultTimeout(TIMEOUT);
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const finalCost = async () => {
      await page.waitForSelector('#status[data-state="converged"]');
      return page.$eval("#cost", (cost) => cost.textContent);
    };

    await page.goto(site.url + ADDRESS);
    expectSameCost(await finalCost());

    await page.evaluate("navigator.serviceWorker.ready.then(() => true)");
    site.drops = () => true;
    await page.goto(`${site.url}?again${ADDRESS}`);
    expectSameCost(await finalCost());

    for (const view of ["walkthrough", "unit", "reconstruction"]) {
      await page.$eval(`#view-${view} > summary`, (summary) => summary.click());
      await page.waitForSelector(`#view-${view} [data-state]:not([hidden])`);
      for (const figure of await page.$$(`#view-${view} [data-state]:not([hidden])`)) {
        await figure.evaluate((node) => node.scrollIntoView({ block: "center" }));
        await page.waitForFunction((node) => node.dataset.state === "fresh", {}, figure);
      }
    }
    const files = await page.$("#files");
    await files.uploadFile(sampleWorkspace("no-half.mat"));
    await page.waitForSelector('[data-mistake="no-half"]');
    await files.uploadFile(input("photo.JPG"));
    await page.waitForFunction(() =>
      /^1 colour image/.test(document.querySelector("#reading").textContent),
    );
    expect(Number(await finalCost())).not.toBe(chromiumCost);
    expect(errors).toEqual([]);

    await page.goto(fromDisk(SITE_DIR));
    expect(await page.$eval("body", (body) => body.textContent)).toMatch(/opened as a file/);
  } finally {
    await firefox.close();
    await site.close();
  }
});

test.runIf(process.platform === "linux")(
  "WebKit ends within 0.5% of Chromium, and takes a setting, a photograph and the words",
  async () => {
    const webkit = await launchWebKit();
    const read = (id: string, property = "textContent") =>
      webkit.evaluate(`document.getElementById("${id}").${property}`);
    const until = (id: string, property?: string) =>
      expect.poll(() => read(id, property), { timeout: TIMEOUT, interval: 200 });
    const [BACKSPACE, ENTER] = ["\uE003", "\uE007"];
    try {
      await webkit.goto(browser.site.url + ADDRESS);
      await until("status", "dataset.state").toBe("converged");
      expectSameCost(await read("cost"));

      await webkit.type("#beta", `${BACKSPACE}2,5${ENTER}`);
      await until("filters", "dataset.beta").toBe("2.5");
      await webkit.type("#files", input("photo.JPG"));
      await until("reading").toMatch(/^1 colour image/);

      await webkit.goto(`${browser.site.url}?words#preset=words&hidden=50&pace=max`);
      await until("status", "dataset.state").toBe("converged");
      await until("card-words").toMatch(/4 units explain \d+% of “mouse”.*Unit 1\w+, .*50 units/s);
    } finally {
      await webkit.close();
    }
  },
);

test.each([
  ["built page", SITE_DIR],
  ["page's source", ROOT],
])("opened from the disk, the %s says so and what to do", async (_, folder) => {
  const { page } = await browser.open(fromDisk(folder));
  expect(await page.innerText("body")).toMatch(/opened as a file.*npm start/s);
  expect(await page.textContent("body")).not.toMatch(/connection/);
});
