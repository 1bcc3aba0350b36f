import type { Page } from "playwright-core";
import { expect } from "vitest";
import { look, openView } from "./views.ts";

/** Opens each view, and waits for its first live figure, so that its code and workers all load. */
export async function openEveryView(page: Page) {
  const ids = await page.$$eval("details.view", (views) => views.map(({ id }) => id));
  expect(ids).not.toEqual([]);
  for (const id of ids) {
    const view = await openView(page, id.replace("view-", ""));
    const figure = view.locator("[data-state]:visible").first();
    if ((await figure.count()) > 0) await look(figure);
    expect(await view.locator(".error:visible").allTextContents()).toEqual([]);
  }
}
