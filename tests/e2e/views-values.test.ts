/** What the views print, against a plain f64 model of the run that the page saves. */

import type { Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { readFiles } from "../../lib/index.ts";
import { initialTheta } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { useBrowser } from "../support/browser.ts";
import { inMemory, noise, npy } from "../support/files.ts";
import {
  converged,
  input,
  openFiles,
  pause,
  reachIteration,
  save,
  type,
  warnings,
} from "../support/page.ts";
import { type PlainPass, plainPass, squares } from "../support/plain-model.ts";
import {
  look,
  lookAt,
  lookThrough,
  numberOf,
  openView,
  pictureOf,
  textOf,
} from "../support/views.ts";

const browser = useBrowser();

/** The page prints three or four digits. */
const expectPrinted = (printed, exact) => expect(printed / exact).toBeCloseTo(1, 2);

describe("the default run", () => {
  let page: Page;
  let errors: string[];
  let plain: PlainPass;
  let start: PlainPass;

  beforeAll(async () => {
    ({ page, errors } = await browser.open("#pace=max", { keep: true }));
    await converged(page);
    const { name, buffer } = await save(page, "save-npz");
    const { model, settings } = (await readFiles([inMemory(name, buffer)])).run;
    const { values } = await prepare(await loadPresetSource("natural"), settings);
    plain = plainPass(model, values, settings);
    start = plainPass({ ...model, theta: await initialTheta(model, 1) }, values, settings);
  });

  test("the walk-through gives the shapes, the three terms and the picked patch's values", async () => {
    const view = await openView(page, "walkthrough");
    await lookThrough(view);
    expect(await textOf(view, "v×m")).toBe("64×10000");
    expect(await textOf(view, "parameters")).toBe("3,289");
    expect(await textOf(view, "b2 entries")).toBe("= θ(3226:3289)");
    for (const term of ["reconstruction", "decay", "sparsity"]) {
      expect(Math.abs((await numberOf(view, term)) - plain[term])).toBeLessThan(6e-5);
    }
    expect(await numberOf(view, "startingError")).toBeCloseTo(2 * start.reconstruction, 3);
    expect(await numberOf(view, "startingError")).toBeCloseTo(1.6, 0);
    expectPrinted(await numberOf(view, "encoderNorm"), squares(plain.W1.flat()));

    await view.getByRole("spinbutton", { name: "Patch" }).fill("7654");
    await page.keyboard.press("Enter");
    const { error, delta2 } = plain.examples[7653];
    const difference = await look(view.locator("#step-reconstruction [data-passage]"));
    expectPrinted(await numberOf(difference, "squaredError"), squares(error));
    const backward = await look(view.locator("#step-delta2 [data-passage]"));
    const extremes = await textOf(backward.locator('[data-mosaic="delta2"]'), "extremes");
    expect(extremes.replaceAll("−", "-").split(" to ").map(Number)).toEqual(
      [Math.min(...delta2), Math.max(...delta2)].map((value) => Number(value.toPrecision(2))),
    );
  });

  test("the gradient check prints its difference and plots every entry", async () => {
    await page.getByRole("button", { name: "Run gradient check" }).click();
    const step = page.locator("#step-check");
    expect(await textOf(step, "outcome")).toBe("Passed.");
    expect(await textOf(step, "difference")).toMatch(/^\d\.\de-1[0-2]$/);
    expect((await step.locator("path.dots").getAttribute("d")).match(/M/g)).toHaveLength(3289);
  });

  test("the patch box refuses a number that is no patch's, and returns to the one in use", async () => {
    const chooser = await lookAt(page.locator("#view-walkthrough"), "chooser");
    const box = chooser.getByRole("spinbutton");
    const inUse = await box.inputValue();
    for (const refused of ["10001", "0", "2.5", ""]) {
      await box.fill(refused);
      await box.press("Enter");
      expect(await box.inputValue()).toBe(inUse);
      expect(await warnings(page)).toContain("a whole number from 1 to 10,000");
    }
    await box.fill("5");
    await box.press("Enter");
    expect(await warnings(page)).toBe("");
  });

  test("a click on a filter of the first screen opens that unit", async () => {
    await page.click("#filters");
    const portrait = await lookAt(page.locator("#view-unit"), "portrait");
    expect(await numberOf(portrait, "unit")).toBe(13);
    expectPrinted(await numberOf(portrait, "rhoHat"), plain.rhoHat[12]);
    const highest = Math.max(...plain.examples.map(({ a2 }) => a2[12]));
    expect(Number.parseFloat(await textOf(portrait, "strongest"))).toBeCloseTo(highest, 1);

    const firing = await lookAt(page.locator("#view-unit"), "firing");
    const first = await pictureOf(firing);
    await firing.getByRole("combobox").selectOption({ index: 3 });
    expect(await pictureOf(await look(firing))).not.toBe(first);
  });

  test("the reconstruction lists a patch's most active units, and the error on new patches", async () => {
    const view = await openView(page, "reconstruction");
    await lookAt(view, "chooser");
    await view.getByRole("spinbutton", { name: "Patch" }).fill("42");
    await page.keyboard.press("Enter");
    const recipe = await lookAt(view, "recipe");
    const { a2, error } = plain.examples[41];
    const unit = a2.indexOf(Math.max(...a2));
    expect(await recipe.locator("li").first().innerText()).toBe(
      `× ${a2[unit].toFixed(2)}\nunit ${unit + 1}`,
    );
    expectPrinted(await numberOf(recipe, "error"), squares(error));
    await view.getByLabel("Most active units kept").fill("25");
    expectPrinted(await numberOf(await look(recipe), "partialError"), squares(error));

    await lookAt(view, "generalisation");
    const errorOf = (row) => numberOf(view.locator(`[data-part="${row}"]`), "error");
    const [trained, heldOut] = [await errorOf("trained"), await errorOf("heldOut")];
    expect(trained).toBeCloseTo(2 * plain.reconstruction, 3);
    expect(heldOut).not.toBe(trained);
    expect(heldOut).toBeCloseTo(trained, 1);
  });

  test("the KL curve moves with ρ, and the units follow it", async () => {
    const figure = await lookAt(page.locator("#view-walkthrough"), "divergence");
    const places = async (path) =>
      [...(await figure.locator(path).getAttribute("d")).matchAll(/M([\d.]+)/g)].map(([, x]) => +x);
    const [before] = await places("path.rule");
    await type(page, "walkthrough-rho", 0.05);
    expect(await page.inputValue("#rho")).toBe("0.05");
    await converged(page);
    await look(figure);
    const [after] = await places("path.rule");
    const dots = await places("path.dots");
    expect(after).toBeGreaterThan(before + 50);
    expect(dots).toHaveLength(25);
    for (const x of dots) expect(Math.abs(x - after)).toBeLessThan(15);
    expect(errors).toEqual([]);
    await page.context().close();
  });
});

async function expectEveryFigureDrawn(page, shape) {
  for (const id of ["walkthrough", "unit", "reconstruction"]) {
    const view = await openView(page, id);
    await lookThrough(view);
    expect(await view.innerText()).not.toMatch(/NaN|undefined|Infinity|…/);
    expect(await view.locator("[data-mosaic]:visible:not(:has(canvas)), .error").count()).toBe(0);
  }
  const walkthrough = page.locator("#view-walkthrough");
  expect(await textOf(walkthrough, "v×m")).toBe(shape);
  await page.getByRole("button", { name: "Run gradient check" }).click();
  expect(await numberOf(walkthrough, "difference")).toBeLessThan(1e-9);
}

test("the digits: every figure is drawn, and a tenth can be held back", async () => {
  const { page, errors } = await browser.open("#preset=digits&pace=max");
  await reachIteration(page, 3);
  await pause(page);
  await expectEveryFigureDrawn(page, "784×10000");
  await page.getByRole("button", { name: "Hold back a tenth" }).click();
  const heldOut = page.locator('[data-part="heldOut"]');
  await expect.poll(() => textOf(heldOut, "count"), { timeout: 90_000 }).toBe("1,000");
  expect(await numberOf(heldOut, "error")).toBeGreaterThan(0);
  expect(errors).toEqual([]);
});

test("colour: every figure is drawn, with the linear decoder's formulas", async () => {
  const { page, errors } = await browser.open("#preset=colour&pace=max");
  await reachIteration(page, 3);
  await pause(page);
  await expectEveryFigureDrawn(page, "192×20000");
  expect(await page.locator('[data-decoder="sigmoid"]:visible').count()).toBe(0);
  expect(await page.locator('[data-decoder="linear"]:visible').count()).toBeGreaterThan(0);
  expect(errors).toEqual([]);
});

test("own examples that are not square, and then an own photograph, under open views", async () => {
  const { page, errors } = await browser.open("#pace=max");
  const buffer = await npy([200, 6, 11], noise).bytes();
  await openFiles(page, { name: "oblong.npy", mimeType: "", buffer });
  await converged(page);
  await expectEveryFigureDrawn(page, "66×200");
  expect(await page.getByRole("combobox", { name: "Photograph" }).count()).toBe(0);
  expect(await page.locator(".pad canvas").evaluate((pad) => [pad.width, pad.height])).toEqual([
    11, 6,
  ]);

  await page.setInputFiles("#files", input("photo.JPG"));
  const unit = page.locator("#view-unit");
  await unit.locator('[data-part="firing"]').scrollIntoViewIfNeeded();
  await expect
    .poll(() => unit.locator("[data-part=firing] option").allTextContents())
    .toEqual(["photo.JPG"]);
  expect(await page.locator('[data-value="difference"]').count()).toBe(0);
  expect(errors).toEqual([]);
});

test("a collapsed model is described as one", async () => {
  const { page, errors } = await browser.open("#lambda=0.1&pace=max");
  await converged(page);
  await expectEveryFigureDrawn(page, "64×10000");
  expect(await page.locator("#view-unit").innerText()).toContain("This unit has collapsed");
  expect(errors).toEqual([]);
});
