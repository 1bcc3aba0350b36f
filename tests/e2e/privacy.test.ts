import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { converged, input, openFiles, save } from "../support/page.ts";
import { SITE_DIR, serveSite } from "../support/site.ts";
import { openEveryView } from "../support/tour.ts";

const browser = useBrowser();

test("a whole session only ever downloads the site's own files, and sends nothing", async () => {
  const requests = [];
  const { page, errors } = await browser.open("#pace=max", {
    serviceWorkers: "allow",
    // The context sees the requests of workers and of the service worker too.
    before: (page) => page.context().on("request", (request) => requests.push(request)),
  });
  await converged(page);
  await openEveryView(page);
  await openFiles(page, input("photo.JPG"));
  await converged(page);
  await save(page, "save-mat");

  const own = [...readdirSync(SITE_DIR, { recursive: true }), ""].map(
    (file) => browser.site.url + file,
  );
  const sent = requests.filter((request) => !request.url().startsWith("blob:"));
  expect(sent.some((request) => request.url().includes("engine-"))).toBe(true);
  const others = sent.filter(
    (request) => request.method() !== "GET" || !own.includes(request.url().split("#")[0]),
  );
  expect(others.map((request) => request.url())).toEqual([]);
  expect(errors).toEqual([]);
});

test("the policy stops the page from reaching another origin or running inline code", async () => {
  const elsewhere = await serveSite();
  try {
    const { page } = await browser.open("#pace=max");
    await page.evaluate((url) => {
      const blocked = [];
      Object.assign(window, { blocked });
      addEventListener("securitypolicyviolation", (event) =>
        blocked.push(event.effectiveDirective),
      );
      fetch(url, { mode: "no-cors" }).catch(() => {});
      new Image().src = url;
      document.head.append(Object.assign(document.createElement("script"), { text: "1" }));
    }, elsewhere.url);
    await expect
      .poll(() => page.evaluate("blocked.toSorted()"))
      .toEqual(["connect-src", "img-src", "script-src-elem"]);
    expect(elsewhere.served).toEqual([]);
  } finally {
    await elsewhere.close();
  }
});
