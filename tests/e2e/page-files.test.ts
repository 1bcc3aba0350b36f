import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useBrowser, waitForState } from "../support/browser.ts";
import { useFolder } from "../support/command.ts";
import { noise, npy } from "../support/files.ts";
import {
  converged,
  input,
  numberIn,
  openFiles,
  picture,
  result,
  save,
  shared,
  warnings,
} from "../support/page.ts";

const browser = useBrowser();
const folder = useFolder();
/** Little to train before the files arrive. */
const QUICK = "#examples=1000&pace=max";
const STL10 = shared("data/formats/ufldl/STL10Features.mat");

async function upload(shape, valueAt) {
  const { name, bytes } = npy(shape, valueAt);
  return { name, mimeType: "", buffer: await bytes() };
}

test("an array is described in one line, and a decision can be changed", async () => {
  const { page, errors } = await browser.open(QUICK);
  expect(await openFiles(page, input("patches.npy"))).toMatch(/100 examples/);
  const { cost } = await converged(page);
  expect(await page.textContent("#reading")).toMatch(/100 examples of 64 values/);
  const samples = await picture(page, "samples");

  const order = await page.inputValue("#decision-order");
  await page.selectOption("#decision-order", order === "rows" ? "columns" : "rows");
  await expect.poll(() => picture(page, "samples")).not.toBe(samples);
  // The pixel order only changes how examples are drawn.
  expect((await converged(page)).cost).toBe(cost);
  expect(await page.inputValue("#decision-order")).not.toBe(order);

  await page.selectOption("#decision-axis", { index: await otherIndex(page, "#decision-axis") });
  await expect.poll(() => page.textContent("#reading")).toMatch(/64 examples of 100 values/);
  expect(errors).toEqual([]);
});

const otherIndex = (page, selector) => page.$eval(selector, (menu) => 1 - menu.selectedIndex);

test.each(["drop", "paste"])("a file arrives by %s, and its name stays text", async (gesture) => {
  const { page } = await browser.open(QUICK);
  await converged(page);
  await page.evaluate(
    ({ gesture, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "<img src=x>.txt"));
      document.body.dispatchEvent(
        gesture === "drop"
          ? new DragEvent("drop", { dataTransfer: data, bubbles: true })
          : new ClipboardEvent("paste", { clipboardData: data, bubbles: true }),
      );
    },
    { gesture, bytes: [...readFileSync(input("photo.JPG"))] },
  );
  await page.waitForSelector("#thumbnails canvas");
  await expect.poll(() => page.textContent("#kept-runs")).toContain("<img src=x>.txt");
  expect(await page.locator("img").count()).toBe(0);
});

test("a dropped folder stands for the files in it and below it", async () => {
  const { page, context, errors } = await browser.open(QUICK);
  await converged(page);
  const devtools = await context.newCDPSession(page);
  async function drop(path) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }
  const album = join(folder, "album");
  mkdirSync(album);
  await drop(album);
  await expect.poll(() => warnings(page)).toMatch(/holds no files/);

  for (const name of ["a.jpg", "summer/b.jpg", ".hidden.jpg"]) {
    cpSync(input("photo.JPG"), join(album, name));
  }
  await drop(album);
  await expect.poll(() => page.textContent("#reading")).toMatch(/^\D*2 /);
  expect(errors).toEqual([]);
});

test("own data gets settings that suit it, or the offer of them", async () => {
  const { page, errors } = await browser.open("#preset=digits&examples=100&hidden=4&pace=max");
  await converged(page);
  await openFiles(page, input("photo.JPG"));
  expect(await page.inputValue("#whitening")).toBe("spectrum");
  expect(await page.textContent("#reading")).toMatch(/patches of 8×8/);

  await openFiles(page, input("digits.idx3-ubyte"));
  expect(await page.inputValue("#hidden")).toBe("25");
  await page.locator("#news").getByRole("button", { name: "Use the digits’ settings" }).click();
  await page.locator("#other-settings").waitFor({ state: "hidden" });
  expect(await page.inputValue("#hidden")).toBe("196");
  expect(await page.textContent("#reading")).toMatch(/40 examples of 784/);

  await openFiles(page, input("patches.npy"));
  expect(await page.inputValue("#lambda")).toBe("0.0001");
  expect(errors).toEqual([]);
});

test("a refused file leaves the run and the data untouched", async () => {
  const { page, errors } = await browser.open(QUICK);
  await openFiles(page, input("patches.csv"));
  const before = await converged(page);
  const reading = await page.textContent("#reading");
  const refusals = {
    "patches-nan.npy": /NaN/,
    "digits-not-found.gz": /web page/,
    "photo-cut-short.jpg": /incomplete/,
    "photo.heic": /HEIC.*JPEG/,
    "flat-grey.png": /contrast/,
  };
  for (const [name, cause] of Object.entries(refusals)) {
    expect(await openFiles(page, input(name))).toMatch(cause);
    expect(await converged(page)).toEqual(before);
    expect(await page.textContent("#reading")).toBe(reading);
  }
  expect(errors).toEqual([]);
});

test("a file that is passed over among others is named", async () => {
  const { page } = await browser.open(QUICK);
  await openFiles(page, [input("photo.JPG"), input("flat-grey.png")]);
  expect(await page.textContent("#reading-notes")).toMatch(/flat-grey\.png/);
});

test.each(["npz", "mat"])("a model saved as .%s restores its run elsewhere", async (format) => {
  const first = await browser.open("#lambda=0.00005&hidden=16&seed=3&pace=max");
  const expected = await converged(first.page);
  const file = await save(first.page, `save-${format}`);
  expect(file.name).toBe(`model.${format}`);

  // The user's own data would fit the model, but is not what it was trained on.
  const { page, errors } = await browser.open(QUICK);
  await openFiles(page, input("patches.npy"));
  expect(await openFiles(page, file)).toMatch(`restored at iteration ${expected.iteration}`);
  await waitForState(page, "paused");
  expect(await result(page)).toEqual(expected);
  expect(await page.inputValue("#lambda")).toBe("0.00005");
  expect(await page.inputValue("#hidden")).toBe("16");
  expect(errors).toEqual([]);
});

test.each([
  ["fits the bundled data", input("patches.npy"), /not trained on/],
  ["fits no data here", await upload([37, 200], noise), /37 values/],
])("a model that %s waits for its own", async (_, data, message) => {
  const first = await browser.open(QUICK);
  await openFiles(first.page, data);
  const expected = await converged(first.page);
  const file = await save(first.page, "save-npz");

  const { page } = await browser.open(QUICK);
  await converged(page);
  expect(await openFiles(page, file)).toMatch(message);
  expect(await openFiles(page, data)).toMatch(/restored/);
  expect(await result(page)).toEqual(expected);
});

/** Pictures that are not square, so that filters drawn the wrong way round would differ. */
const STACK = await upload([60, 12, 6], (...index) => 40 * noise(...index) + 300);

async function elsewhere(...batches) {
  const { page, errors } = await browser.open(QUICK);
  await converged(page);
  let said = "";
  for (const files of batches) said = await openFiles(page, files);
  expect([said, errors]).toEqual([expect.stringMatching(/The run is restored/), []]);
  return page;
}

test("a model and its training matrix give the same filters, and save as the same file", async () => {
  const first = (await browser.open(QUICK)).page;
  await openFiles(first, STACK);
  const expected = await converged(first);
  const [model, matrix] = [await save(first, "save-npz"), await save(first, "save-data")];

  for (const batches of [[[model, matrix]], [model, matrix], [matrix, model]]) {
    const page = await elsewhere(...batches);
    expect(await result(page)).toEqual(expected);
    expect((await save(page, "save-npz")).buffer.equals(model.buffer)).toBe(true);
  }
});

test("another decision about a training matrix leaves the filters the right way round", async () => {
  const first = (await browser.open(QUICK)).page;
  await openFiles(first, STACK);
  const expected = await converged(first);
  const page = await elsewhere([await save(first, "save-npz"), await save(first, "save-data")]);
  const menu = await page.$("#decision-scaling");
  await menu.selectOption("unit");
  await menu.waitForElementState("hidden");
  expect(await result(page)).toEqual(expected);
});

test("a model of other data leaves the loaded examples as they were read", async () => {
  const modelOf = async (data) => {
    const { page } = await browser.open(QUICK);
    await openFiles(page, data);
    await converged(page);
    return save(page, "save-npz");
  };
  const { page } = await browser.open(QUICK);
  await openFiles(page, await upload([100, 72], noise));
  await converged(page);
  const shown = async () => [await page.textContent("#reading"), await picture(page, "samples")];
  const before = await shown();

  expect(await openFiles(page, await modelOf(STACK))).toMatch(/not trained on/);
  expect(await shown()).toEqual(before);
  // Turned round, the matrix would have this model's size.
  expect(await openFiles(page, await modelOf(await upload([300, 100], noise)))).toMatch(/bundled/);
  await page.getByRole("button", { name: "Go back" }).click();
  await expect.poll(shown).toEqual(before);
});

test("a model knows its photographs in another order", async () => {
  const [one, other] = ["photo.JPG", "microscope-12bit.tif"].map((name) => ({
    name,
    mimeType: "",
    buffer: readFileSync(input(name)),
  }));
  const first = (await browser.open(QUICK)).page;
  await openFiles(first, [one, other]);
  const expected = await converged(first);
  const model = await save(first, "save-npz");
  for (const batches of [[[other, model, one]], [model, [other, one]], [[other, one], model]]) {
    expect(await result(await elsewhere(...batches))).toEqual(expected);
  }
});

test("a model that is only opened and saved again still knows its data", async () => {
  const first = (await browser.open(QUICK)).page;
  await openFiles(first, input("photo.JPG"));
  await converged(first);
  const { page } = await browser.open(QUICK);
  await converged(page);
  expect(await openFiles(page, await save(first, "save-npz"))).toMatch(/not trained on/);
  const again = await elsewhere(await save(page, "save-mat"), input("photo.JPG"));
  expect((await result(again)).iteration).toBe((await result(first)).iteration);
});

test("a model knows how its array was read", async () => {
  const array = await upload([64, 100], noise);
  const first = (await browser.open(QUICK)).page;
  await openFiles(first, array);
  await first.selectOption("#decision-scaling", "normalise");
  await expect.poll(() => first.textContent("#reading")).toMatch(/normalised/);
  const expected = await converged(first);
  const model = await save(first, "save-npz");
  for (const batches of [[[array, model]], [model, array], [array, model]]) {
    const page = await elsewhere(...batches);
    expect(await result(page)).toEqual(expected);
    expect(await page.inputValue("#decision-scaling")).toBe("normalise");
  }
});

test("a bare θ takes its size from the data, or asks", async () => {
  const { page } = await browser.open(QUICK);
  await converged(page);
  const theta = (v, h) => upload([2 * v * h + v + h], (at) => noise(at) - 0.5);
  expect(await openFiles(page, await theta(64, 9))).toMatch(/64 inputs and 9 hidden/);

  await page.setInputFiles("#files", await theta(100, 12));
  await page.selectOption("#shape", { label: "100 inputs, 12 hidden units" });
  await page.click("#shape-dialog .primary");
  await expect.poll(() => page.inputValue("#hidden")).toBe("12");
  await waitForState(page, "paused");
  expect(await page.inputValue("#patch")).toBe("10");
});

test.skipIf(!existsSync(STL10))("the tutorial's STL10Features.mat opens", async () => {
  const { page, errors } = await browser.open();
  expect(await openFiles(page, STL10)).toMatch(/192 inputs and 400 hidden/);
  expect(await page.inputValue("#decoder")).toBe("linear");
  expect(await numberIn(page, "cost")).toBeLessThan(10);
  expect(errors).toEqual([]);
});

test("the filters, the history and the training matrix are exported", async () => {
  const { page } = await browser.open("#examples=500&pace=max");
  const { cost, iteration } = await converged(page);

  const png = (await save(page, "save-filters")).buffer;
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(500);

  const rows = (await save(page, "save-history")).buffer.toString().trim().split("\n");
  expect(rows).toHaveLength(1 + iteration + 1);
  expect(
    rows
      .at(-1)
      .split(",")
      .some((cell) => Math.abs(Number(cell) - cost) < 1e-4),
  ).toBe(true);

  // Training on the exported matrix is the same run, so it holds the very examples.
  const matrix = await save(page, "save-data");
  expect(matrix.buffer.toString("latin1", 0, 128)).toContain("(64, 500");
  await openFiles(page, matrix);
  expect(await converged(page)).toMatchObject({ cost, iteration });
});
