/** The views' numbers and pictures, against a plain f64 model that the reference values vouch for. */

import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { initialTheta, sliceExamples } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { Training } from "../../lib/training.ts";
import type { Dataset } from "../../lib/types.ts";
import { loadEngine } from "../../lib/wasm.ts";
import { prepareDrawing } from "../../www/views/inspector/drawing.ts";
import { InspectedData, type QueryContext } from "../../www/views/inspector/inspected-data.ts";
import { queries } from "../../www/views/inspector/queries.ts";
import { type PlainPass, plainPass, squares, total } from "../support/plain-model.ts";

const CASES = JSON.parse(
  readFileSync(new URL("../fixtures/reference/cost.json", import.meta.url), "utf8"),
);

function expectClose(actual, expected, tolerance) {
  const [mine, theirs] = [actual, expected].map((x) => (typeof x === "number" ? [x] : [...x]));
  expect(mine).toHaveLength(theirs.length);
  const distance = squares(mine.map((value, at) => value - theirs[at]));
  expect(Math.sqrt(distance / (squares(theirs) || 1))).toBeLessThan(tolerance);
}

function expectExtremes({ low, high }, values, tolerance) {
  const sorted = Float64Array.from(values).sort();
  expectClose([low, high], [sorted[0], sorted.at(-1)], tolerance);
}

const pixel = ({ width, rgba }, x, y, channel = 0) => rgba[4 * (y * width + x) + channel];

test.each(CASES)("the plain model agrees with automatic differentiation: $name", (reference) => {
  const plain = plainPass(reference, reference.data, reference);
  expectClose(plain.reconstruction + plain.decay + plain.sparsity, reference.cost, 1e-12);
  const { W1, W2, b1, b2 } = plain.gradient();
  const byColumns = W1[0].flatMap((_, i) => W1.map((row) => row[i]));
  expectClose([...byColumns, ...W2.flat(), ...b1, ...b2], reference.gradient, 1e-12);
});

/** 13 values in a tile of 5×3, as a table with an awkward number of columns gives. */
const oddSource = () => ({
  kind: "examples",
  visible: 13,
  count: 400,
  values: Float32Array.from({ length: 13 * 400 }, (_, at) => 40 * Math.sin(at * at) + 7),
  scaling: "normalise",
  tile: { width: 5, height: 3, channels: 1, order: "rows" },
});

const inspect = async (source, settings) =>
  new InspectedData(source, settings, await prepare(source, settings));

async function contextOf(source, settings, steps) {
  const data = await inspect(source, settings);
  const training = await Training.create(data.dataset, settings, { workers: 1 });
  for (let step = 0; step < steps; step++) await training.step();
  const { model, units, point } = training;
  training.dispose();
  return { model, units, point, data, engine: await loadEngine() };
}

describe.each([
  ["natural scenes", "natural", { examples: 1500 }],
  ["digits", "digits", { examples: 200, hidden: 12 }],
  ["colour", "colour", { examples: 600, hidden: 14 }],
  // At the default λ this noise collapses at once, and leaves no gradient to compare but rounding.
  ["an odd table", null, { examples: 300, hidden: 6, whitening: "none", lambda: 1e-6 }],
])("%s", (_, preset, changes) => {
  const settings = { ...presetSettings(preset ?? "natural"), ...changes };
  const INDEX = 17;
  let context: QueryContext;
  let plain: PlainPass;
  let dataset: Dataset;

  beforeAll(async () => {
    context = await contextOf(preset ? await loadPresetSource(preset) : oddSource(), settings, 15);
    dataset = context.data.dataset;
    plain = plainPass(context.model, dataset.values, settings);
  });

  test("one example's way forward and back uses the ρ̂ of all examples", async () => {
    const steps = queries.follow(
      { ...context, units: { rhoHat: Float64Array.from(plain.rhoHat) } },
      INDEX,
    );
    const { mosaics, squaredError } = await queries.passage(context, INDEX);
    for (const [name, expected] of Object.entries(plain.examples[INDEX])) {
      expectClose(steps[name], expected, 1e-10);
      expectExtremes(mosaics[name], expected, 1e-3);
    }
    expectClose(squaredError, squares(plain.examples[INDEX].error), 1e-10);
  });

  test("the blocks of θ, the weights' sizes and the gradients", async () => {
    const blocks = queries.parameters(context);
    expectExtremes(blocks.W1, plain.W1.flat(), 1e-12);
    expectExtremes(blocks.W2, plain.W2.flat(), 1e-12);
    const { encoder, decoder, counts } = queries.weightSizes(context);
    expectClose([encoder, decoder], [squares(plain.W1.flat()), squares(plain.W2.flat())], 1e-12);
    expect(total(counts)).toBe(2 * settings.hidden * dataset.visible);

    const expected = plain.gradient();
    const { mosaics, norm } = await queries.gradient(context);
    for (const [name, values] of Object.entries(expected)) {
      expectExtremes(mosaics[`grad${name}`], values.flat(), 1e-2);
    }
    expectClose(norm, Math.sqrt(squares(Object.values(expected).flat(2))), 1e-2);

    const { x, a2, delta2, delta3 } = plain.examples[INDEX];
    const outer = (first, second) => first.flatMap((a) => second.map((b) => a * b));
    const { shareW1, shareW2 } = await queries.gradientShare(context, INDEX);
    expectExtremes(shareW1, outer(delta2, x), 1e-3);
    expectExtremes(shareW2, outer(a2, delta3), 1e-9);
  });

  test("the error at the random start, and the gradient check there", async () => {
    const start = { ...context.model, theta: await initialTheta(context.model, settings.seed) };
    const expected = 2 * plainPass(start, dataset.values, settings).reconstruction;
    expectClose(await queries.startingError(context), expected, 1e-5);
    const { difference, numerical, analytic } = await queries.gradientCheck(context, true);
    expect(difference).toBeLessThan(1e-8);
    expect(analytic).not.toEqual(numerical);
    expect((await queries.gradientCheck(context, false)).analytic).not.toEqual(analytic);
  });

  test("a unit's weights, histogram and favourite examples", async () => {
    const unit = 4;
    const activations = plain.examples.map(({ a2 }) => a2[unit]);
    const { counts, strongest, mosaics } = await queries.unitPortrait(context, unit);
    const sorted = activations.toSorted((a, b) => b - a).slice(0, 16);
    expectClose(
      strongest.map(({ activation }) => activation),
      sorted,
      1e-4,
    );
    expectClose(
      strongest.map(({ index }) => activations[index]),
      sorted,
      1e-4,
    );
    const inBin = (bin) => activations.filter((a) => Math.floor(a * 40) === bin).length;
    expectClose(
      counts,
      counts.map((_, bin) => inBin(bin)),
      0.01,
    );
    expectExtremes(mosaics.decoder, plain.W2[unit], 1e-12);
  });

  test("an example rebuilt from its most active units alone", async () => {
    const { a2, x, error } = plain.examples[INDEX];
    const top = [...a2.keys()].sort((a, b) => a2[b] - a2[a]).slice(0, 3);
    const theta = context.model.theta.slice();
    const { hidden } = settings;
    for (let unit = 0; unit < hidden; unit++) {
      const start = dataset.visible * (hidden + unit);
      if (!top.includes(unit)) theta.fill(0, start, start + dataset.visible);
    }
    const [silenced] = plainPass({ ...context.model, theta }, x, settings).examples;

    const recipe = await queries.exampleRecipe(context, INDEX, 3);
    expectClose(
      recipe.ingredients.map(({ unit }) => a2[unit]),
      top.map((unit) => a2[unit]),
      1e-5,
    );
    expectClose(
      [recipe.error, recipe.partialError],
      [squares(error), squares(silenced.error)],
      1e-4,
    );
    const all = await queries.exampleRecipe(context, INDEX, hidden);
    expectClose(all.partialError, all.error, 1e-4);
  });

  test("the error on examples that were not trained on", async () => {
    const { trained, heldOut } = await queries.generalisation(context);
    expectClose(trained.error, 2 * plain.reconstruction, 1e-5);
    const centre = plain.examples[0].x.map(
      (_, i) => total(plain.examples.map(({ x }) => x[i])) / dataset.count,
    );
    const spread = plain.examples.map(({ x }) => squares(x.map((value, i) => value - centre[i])));
    expectClose(trained.baseline, total(spread) / dataset.count, 1e-9);

    const unseen = await context.data.heldOut();
    expect(sliceExamples(unseen, 0, 5).values).not.toEqual(sliceExamples(dataset, 0, 5).values);
    const expected = 2 * plainPass(context.model, unseen.values, settings).reconstruction;
    expectClose(heldOut.error, expected, 1e-5);
  });

  test("a whole picture, a firing map and a blank pad give finite answers", async () => {
    const { input, output, original, error } = await queries.wholePicture(context, 0);
    expect(original !== null).toBe(context.data.source.kind === "images");
    expect([output.raster.width, output.count]).toEqual([input.raster.width, input.count]);
    expect(error).toBeGreaterThan(0);
    expect((await queries.firing(context, 0, 0)).peak).toBeGreaterThan(0);
    const blank = new Float32Array(dataset.visible).fill(queries.paper(context));
    expect((await queries.drawingRecipe(context, blank)).error).toBeGreaterThan(0);
  });
});

describe("a photograph that is black above row 40 and white from there on", () => {
  const [width, height, EDGE] = [96, 64, 40];
  const pixels = Float32Array.from({ length: width * height }, (_, at) => +(at >= EDGE * width));
  const picture = { name: "edge", width, height, channels: 1, pixels, whitened: false };
  const settings = { ...presetSettings("natural"), whitening: "none", hidden: 2, examples: 500 };
  let context: QueryContext;

  beforeAll(async () => {
    // Unit 0 looks for white below black, and unit 1 for white to the right of black.
    const theta = new Float64Array(2 * 2 * 64 + 2 + 64);
    for (let i = 0; i < 64; i++) theta.set([i % 8 < 4 ? -1 : 1, i < 32 ? -1 : 1], 2 * i);
    theta.set([-22, -22], 256);
    context = await contextOf({ kind: "images", images: [picture] }, settings, 1);
    context.model = { ...context.model, theta };
    context.units = { ...context.units, collapsed: [false, false] };
  });

  test("glows along its edge for the unit that fits, and for no other", async () => {
    const { raster, peak } = await queries.firing(context, 0, 0);
    const glows = (y) => pixel(raster, 50, y, 0) - pixel(raster, 50, y, 2) > 100;
    const rows = [...Array(height).keys()].filter(glows);
    expect(peak).toBeGreaterThan(0.5);
    expect(rows.length).toBeGreaterThan(0);
    for (const row of rows) expect(Math.abs(row - EDGE)).toBeLessThanOrEqual(1);
    expect((await queries.firing(context, 1, 0)).peak).toBeLessThan(1e-6);
  });

  test("is put together again the right way up", async () => {
    const lower = { ...picture, pixels: pixels.map((_, at) => +(at >= 44 * width)) };
    const data = await inspect({ kind: "images", images: [lower] }, settings);
    const { raster } = (await queries.wholePicture({ ...context, data }, 0)).input;
    expect([raster.width, raster.height]).toEqual([width, height]);
    // Each patch has lost its mean, so only those across the edge are not mid-grey.
    const shades = [20, 43, 44, 60].map((y) => Math.round(pixel(raster, 90, y) / 127.5));
    expect(shades).toEqual([1, 0, 2, 1]);
  });

  test("a drawing of the same edge wakes the same unit", async () => {
    const shades = Float32Array.from({ length: 64 }, (_, i) => +(i % 8 >= 4));
    const [first] = (await queries.drawingRecipe(context, shades)).ingredients;
    expect(first.unit).toBe(0);
    expect(first.activation).toBeGreaterThan(0.5);
  });
});

test.each([4, 32])("the pad keeps a drawing of side %i, whatever the image size", async (patch) => {
  const changes = { patch, resolution: 32, whitening: "none", examples: 100 };
  const settings = { ...presetSettings("natural"), ...changes };
  const data = await inspect(await loadPresetSource("natural"), settings);
  const shades = Float32Array.from({ length: patch ** 2 }, (_, at) => +(at % patch >= patch / 2));
  const { values } = await prepareDrawing(data, shades);
  expect([...values].map((value) => +(value > 0.5))).toEqual([...shades]);
});

test("a digit drawn on the pad is the example that training would have made of it", async () => {
  const settings = { ...presetSettings("digits"), examples: 100 };
  const data = await inspect(await loadPresetSource("digits"), settings);
  const { values } = sliceExamples(data.dataset, 3);
  expect(queries.paper({ data })).toBe(0);
  expectClose((await prepareDrawing(data, values)).values, values, 1e-6);
});

test("nothing is held out when training takes every example", async () => {
  const settings = { ...presetSettings("natural"), whitening: "none", hidden: 3 };
  const context = await contextOf(oddSource(), settings, 2);
  expect(await queries.generalisation(context)).toMatchObject({
    trained: { count: 400 },
    heldOut: null,
  });
});
