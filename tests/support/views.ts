/** Using the views as a reader would, and watching what work they do. */

import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

export async function openView(page: Page, id: string) {
  await page.click(`#view-${id} > summary`);
  const view = page.locator(`#view-${id}`);
  await view.locator(".view-body > *").first().waitFor();
  return view;
}

/** Scrolls to a live figure and waits until it shows the present model. */
export async function look(figure: Locator) {
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => figure.getAttribute("data-state"), { timeout: 90_000 }).toBe("fresh");
  return figure;
}

export const lookAt = (view: Locator, part: string) => look(view.locator(`[data-part="${part}"]`));

export async function lookThrough(view: Locator) {
  for (const figure of await view.locator("[data-state]:visible").all()) await look(figure);
}

export const textOf = (scope: Locator, name: string) =>
  scope.locator(`[data-value="${name}"]`).first().innerText();

export const numberOf = async (scope: Locator, name: string) =>
  Number((await textOf(scope, name)).replace("−", "-").replaceAll(",", ""));

export const pictureOf = (scope: Locator) =>
  scope
    .locator("canvas")
    .first()
    .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

/** For `before`: counts the messages to each named worker, and which are alive. */
export function watchWorkers(page: Page) {
  return page.addInitScript(() => {
    const records = [];
    Object.assign(window, { records });
    window.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        this.record = { name: options?.name, alive: true, messages: 0 };
        records.push(this.record);
      }
      postMessage(...message) {
        this.record.messages++;
        super.postMessage(...message);
      }
      terminate() {
        this.record.alive = false;
        super.terminate();
      }
    };
  });
}

export async function workersNamed(page: Page, name: string) {
  const records = (await page.evaluate("records")).filter((record) => record.name === name);
  return {
    started: records.length,
    alive: records.filter((record) => record.alive).length,
    messages: records.reduce((sum, record) => sum + record.messages, 0),
  };
}
