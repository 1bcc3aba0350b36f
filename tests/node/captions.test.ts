/** The captions of the first screen. Their advice is read from their words, and followed. */

import { describe, expect, test } from "vitest";
import { checkGradient } from "../../lib/model.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { describePinned } from "../../www/figures/captions.ts";
import { countEdges } from "../support/edges.ts";
import { noise, npy, sample, sourceOf } from "../support/files.ts";
import { watchRun } from "../support/watched-run.ts";

const NATURAL = presetSettings("natural");
const USUAL = /^Each tile is/;
/** Points of the curve: a few more than the caption waits for. */
const ENOUGH = 65;
const scenes = await loadPresetSource("natural");
const standard = await (await watchRun(scenes, NATURAL)).train(Infinity);

describe.each([
  ["a link", undefined],
  ["a slider on the converged run", standard],
])("from %s, the advice leads back to edges", (_, from) => {
  test.each([
    [{ beta: 0 }, /speckle: β is too low/],
    [{ lambda: 0 }, /speckle: there is too little weight decay/],
    [{ lambda: 1e-5 }, /(speckle|blobs): there is too little weight decay/],
    [{ rho: 0.5 }, /speckle: ρ is too high/],
    [{ lambda: 0, beta: 0, rho: 0.001 }, /speckle: β is too low/],
    [{ lambda: 3e-3, rho: 0.5 }, /blobs: ρ is too high/],
    [{ lambda: 0.1, beta: 30 }, /25 of 25 units collapsed: weight decay/],
    [{ rho: 0.001 }, /2\d of 25 units collapsed: weight decay/],
  ])("at %o", async (changes, words) => {
    const run = await watchRun(scenes, from ? NATURAL : { ...NATURAL, ...changes }, from);
    if (from) (await run.train(1)).move(changes);
    await run.train(ENOUGH);
    expect(run.caption()).toMatch(words);
    expect(run.caption(3)).toMatch(/^Unit 4: /);
    expect(run.caption(3)).toContain(run.caption());

    // Until a step is taken the filters are as they were, but the new settings are not to blame.
    await run.move(run.advice).train(1);
    expect(run.caption()).toMatch(/so far|for now/);
    await run.train(ENOUGH);
    expect(run.caption()).toMatch(USUAL);
    expect(countEdges(run.weights)).toBeGreaterThanOrEqual(23);
    expect(run.training.point.total).toBeCloseTo(standard.training.point.total, 2);
    run.training.dispose();
  });
});

const FEW = { ...NATURAL, examples: 2000 };
const DIGITS = { ...presetSettings("digits"), hidden: 16, examples: 500 };
const COLOUR = { ...presetSettings("colour"), hidden: 25, examples: 3000 };

test.each([
  ["small patches", { ...FEW, patch: 4 }, /units collapsed: weight decay.* Try λ = 0.00005\.$/],
  ["a linear decoder", { ...FEW, decoder: "linear" }, /more weight decay\. Try λ = 0.0003\.$/],
  ["the digits", { ...DIGITS, lambda: 0 }, /speckle: .* Try λ = 0.003\.$/],
  ["colour", { ...COLOUR, beta: 0 }, /speckle: .* Try β = 5\.$/],
])("the advice works for %s", async (_, settings, words) => {
  const run = await watchRun(await loadPresetSource(settings.preset), settings);
  expect((await run.train(ENOUGH)).caption()).toMatch(words);
  await run.move(run.advice).train(ENOUGH);
  expect(run.caption()).toMatch(USUAL);
});

test("units that collapsed under a low β are back as soon as it is raised", async () => {
  const run = await (await watchRun(scenes, { ...FEW, beta: 0.1 })).train(Infinity);
  expect(run.caption()).toMatch(/units collapsed: .* Try β = 3\.$/);
  await run.move(run.advice).train(2);
  expect(run.training.units.collapsed).not.toContain(true);
  expect((await run.train(ENOUGH)).caption()).toMatch(USUAL);
});

test("blobs on their way to a collapse are not sent further", async () => {
  const run = await (await watchRun(scenes, FEW)).train(Infinity);
  await run.move({ beta: 30, rho: 0.001 }).train(ENOUGH + 5);
  expect(run.advice).toEqual({ beta: 3, rho: 0.01 });
});

test("a sigmoid on whitened colour is sent to the linear decoder, and not to a slider", async () => {
  const [source, settings] = [await loadPresetSource("colour"), { ...COLOUR, decoder: "sigmoid" }];
  const { advice } = await (await watchRun(source, settings)).train(ENOUGH);
  expect(advice).toEqual({ decoder: "linear" });
  const next = await watchRun(source, { ...settings, ...advice });
  expect((await next.train(ENOUGH)).caption()).toMatch(USUAL);
});

test.each([
  ["the default run", NATURAL, 100],
  ["a milder decay", { ...FEW, lambda: 5e-5 }, 100],
  ["classic L-BFGS", { ...FEW, optimizer: "classic" }, 450],
  ["the digits", DIGITS, 100],
  ["colour", COLOUR, 100],
])("%s begins as speckle, and no setting is ever blamed", async (_, settings, points) => {
  const run = await watchRun(await loadPresetSource(settings.preset), settings);
  expect((await run.train(1)).caption()).toMatch(/speckle so far: they start out random/);
  for (let point = 0; point < points; point++) expect((await run.train(1)).advice).toEqual({});
  expect(run.caption()).toMatch(USUAL);
});

test("the speckle of gradient descent is put down to its pace", async () => {
  const run = await watchRun(scenes, { ...FEW, optimizer: "descent" });
  expect((await run.train(500)).caption()).toMatch(/speckle so far: gradient descent takes/);
});

test.each([
  ["whole digits", sample("digits-uint8.npy")],
  ["the exercise's patches", sample("patches.mat")],
  ["a table", npy([400, 30], (row, column) => noise(row, column % 5) * noise(7, column))],
  ["four measurements", npy([400, 4], noise)],
  [
    "round spots",
    npy([500, 9, 9], (n, y, x) =>
      Math.exp(-((x - 8 * noise(n, 1)) ** 2 + (y - 8 * noise(n, 2)) ** 2) / 3),
    ),
  ],
])("what is learnt from %s is called neither speckle nor edges", async (_, file) => {
  const run = await watchRun(await sourceOf(file), { ...NATURAL, hidden: 9, rho: 0.03 });
  expect((await run.train(200)).appearance).toBe("patterns");
});

describe("a dictionary", () => {
  const [TOP_K, L1] = ["topk", "l1"].map((sparsity) => ({ ...NATURAL, sparsity }));

  test.each([
    [TOP_K, { k: 12 }, /^The (filters are speckle|edges dissolve): k is so high.* Try k = 2\.$/],
    [TOP_K, { k: 256 }, /^The filters are (speckle|blobs): k is so high.* Try k = 2\.$/],
    [L1, { l1: 0.03 }, /: α is too low to keep units quiet\. Try α = 0.5\.$/],
    [L1, { l1: 0 }, /: α is too low to keep units quiet\. Try α = 0.5\.$/],
    [L1, { l1: 2 }, /: α is so high that being on does not pay\. Try α = 0.5\.$/],
  ])("%#: from a link or a slider, the advice leads back to edges", async (good, bad, words) => {
    for (const bySlider of [false, true]) {
      const run = await watchRun(scenes, bySlider ? good : { ...good, ...bad });
      if (bySlider) (await run.finish()).move(bad);
      expect((await run.finish()).caption()).toMatch(words);
      expect(run.caption(3)).toMatch(/^Unit 4: (mean activation|dead)/);
      expect(run.caption(3)).toContain(run.caption());
      expect((await run.move(run.advice).finish()).caption()).toMatch(USUAL);
      expect(countEdges(run.weights)).toBeGreaterThanOrEqual(20);
      run.training.dispose();
    }
  });

  test("that explains nothing is brought back by the advice", async () => {
    const words = { ...presetSettings("words"), sparsity: "l1", hidden: 50, examples: 2000 };
    const run = await (await watchRun(await loadPresetSource("words"), words)).finish();
    const before = run.training.point.reconstruction;
    expect((await run.move({ l1: 2 }).finish()).caption()).toMatch(/explains nothing: α is so/);
    await run.move(run.advice).finish();
    expect(run.training.point.reconstruction).toBeLessThan(1.05 * before);
  });

  test("with more units than its examples can use is sent to fewer", async () => {
    const settings = { ...TOP_K, hidden: 400, examples: 100 };
    const run = await (await watchRun(scenes, settings)).finish();
    expect(run.caption()).toMatch(/^\d+ of 400 units are dead: .* Try hidden units: \d+\.$/);
    const next = await (await watchRun(scenes, { ...settings, ...run.advice })).finish();
    const dead = ({ training }) => training.units.collapsed.filter(Boolean).length;
    expect(dead(next)).toBeLessThan(dead(run) / 2);
  });

  test.each([
    ["top-k", TOP_K],
    ["L1", L1],
    ["top-k on the digits", { ...DIGITS, sparsity: "topk", hidden: 64 }],
    ["top-k on colour", { ...COLOUR, sparsity: "topk" }],
    ["the planted set", presetSettings("planted")],
  ])("under the default settings is never blamed: %s", async (_, settings) => {
    const run = await watchRun(await loadPresetSource(settings.preset), settings);
    while (!run.training.stopReason) expect((await run.train(1)).advice).toEqual({});
    expect((await run.finish()).caption()).toMatch(USUAL);
  });
});

test("the gradient check passes where rounding or large weights take it above 1e-9", async () => {
  for (const changes of [{ examples: 10 }, { examples: 1000, lambda: 0 }]) {
    const run = await watchRun(scenes, { ...NATURAL, hidden: 12, ...changes });
    const check = await checkGradient(
      (await run.train(500)).training.model,
      run.data,
      run.settings,
    );
    expect(check.difference).toBeGreaterThan(1e-8);
    expect(check.outcome).toBe("within-error");
  }
});

test("a pin names what differs in the words of the controls", () => {
  const bundled = (preset) => ({
    source: { origin: "preset", preset },
    settings: presetSettings(preset),
    fingerprint: [preset.length],
  });
  const natural = bundled("natural");
  const caption = (pinned, present = natural) =>
    describePinned({ total: 0.5 }, { ...natural, ...pinned }, present).replaceAll("\u00a0", " ");
  expect(caption({})).toBe("Pinned: cost 0.5000");
  const changes = { rho: 0.1, examples: 50, channels: 3, optimizer: "descent" };
  expect(caption({ settings: { ...NATURAL, ...changes } })).toBe(
    "Pinned: cost 0.5000, ρ = 0.1, examples: 50, channels: colour, optimiser: gradient descent",
  );
  const other = { ...NATURAL, sparsity: "topk", k: 3, lambda: 0.1 };
  expect(caption({ settings: other, measures: { unexplained: 0.4567 } })).toBe(
    "Pinned: 45.7% unexplained, model: top-k, k = 3",
  );
  expect(caption({}, bundled("digits"))).toBe("Pinned: cost 0.5000, on natural scenes");
  expect(caption({ source: { origin: "user", id: "a" } })).toBe("Pinned: cost 0.5000");
  expect(caption({ source: { origin: "user", id: "a" }, fingerprint: [0] })).toBe(
    "Pinned: cost 0.5000, on your data",
  );
});
