/** Each sentence of "Things to try", measured on the run that it describes. */

import { range, sum, variance } from "d3-array";
import { expect, test } from "vitest";
import { judgeFor } from "../../lib/appearance.ts";
import { filterWeights } from "../../lib/filter-weights.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { Training } from "../../lib/training.ts";
import { EXPERIMENTS } from "../../www/views/experiments/experiments.ts";
import { countEdges } from "../support/edges.ts";
import { squares, total } from "../support/plain-model.ts";

const source = await loadPresetSource("natural");
const standard = await run({});

async function run(changes, mostEvaluations = 300) {
  const settings = { ...presetSettings("natural"), ...changes };
  const dataset = await prepare(source, settings);
  const training = await Training.create(dataset, settings, { workers: 1 });
  while (!training.stopReason && training.evaluations < mostEvaluations) await training.step();
  const { model, units, point, stopReason } = training;
  training.dispose();
  const weights = filterWeights(model, dataset.preparation);
  const filters = units.collapsed.map((_, unit) => weights.subarray(64 * unit, 64 * (unit + 1)));
  return {
    ...point,
    dataset,
    stopReason,
    collapsed: units.collapsed.filter(Boolean).length,
    appearance: (await judgeFor(dataset, "images"))(weights, units),
    edges: countEdges(weights),
    fineness: total(filters.map(fineness)) / filters.length,
  };
}

/** The mean squared difference between neighbours, over the variance: it grows with frequency. */
function fineness(filter) {
  const steps = [...filter.keys()].flatMap((i) => [
    i % 8 < 7 ? filter[i + 1] - filter[i] : 0,
    i < 56 ? filter[i + 8] - filter[i] : 0,
  ]);
  return squares(steps) / squares(filter.map((weight) => weight - total(filter) / 64));
}

const experiment = (id, mostEvaluations?) =>
  run(EXPERIMENTS.find((entry) => entry.id === id).changes, mostEvaluations);

test("the standard run ends in edges", () => {
  expect(standard).toMatchObject({ appearance: "edges", edges: 25, collapsed: 0 });
  expect(standard.stopReason).not.toBeNull();
});

test("no sparsity: speckle, with a far lower error", async () => {
  const { edges, reconstruction } = await experiment("no-sparsity");
  expect(edges).toBeLessThanOrEqual(2);
  expect(reconstruction).toBeLessThan(standard.reconstruction / 3);
});

test("too much decay: every unit collapses, at the error of the mean patch, near 0.49", async () => {
  const { collapsed, total, dataset } = await experiment("too-much-decay");
  expect(collapsed).toBe(25);
  expect(total).toBeCloseTo(0.49, 2);
  const varianceOf = (pixel) =>
    variance(range(dataset.count), (i) => dataset.values[64 * i + pixel]);
  // d3 divides by one less than the count.
  expect(total).toBeCloseTo((sum(range(64), varianceOf) * (1 - 1 / dataset.count)) / 2, 4);
});

test("too little decay: a lower cost, and no edges", async () => {
  const { total, appearance } = await experiment("too-little-decay");
  expect(total).toBeLessThan(standard.total);
  expect(appearance).toBe("speckle");
});

test("no whitening: still edges, but broader", async () => {
  const { edges, fineness } = await experiment("no-whitening");
  expect(edges).toBeGreaterThanOrEqual(23);
  expect(fineness).toBeLessThan(0.85 * standard.fineness);
});

test("more units than pixels: finer edges, and a lower error", async () => {
  const { edges, fineness, reconstruction } = await experiment("overcomplete", 150);
  expect(edges).toBeGreaterThanOrEqual(90);
  expect(fineness).toBeGreaterThan(1.15 * standard.fineness);
  expect(reconstruction).toBeLessThan(standard.reconstruction);
});

test("gradient descent: thousands of iterations of speckle near 0.5, then edges; L-BFGS needs dozens", async () => {
  // A tenth of the patches take about the same number of iterations.
  const changes = { ...EXPERIMENTS.find(({ id }) => id === "descent").changes, examples: 1000 };
  const early = await run(changes, 2000);
  expect(early.total).toBeCloseTo(0.5, 1);
  expect(early.appearance).toBe("speckle");
  expect((await run(changes, 7000)).appearance).toBe("edges");
  expect((await run({}, 36)).appearance).toBe("edges");
});
