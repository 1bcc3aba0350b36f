import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { relaxedSimd } from "wasm-feature-detect";
import { classicTarget, exercise, STARTS } from "../../bench/problems.ts";

const cases = JSON.parse(
  readFileSync(new URL("../fixtures/reference/cost.json", import.meta.url), "utf8"),
);

function relativeError(actual, expected) {
  const gaps = Array.from(expected, (value, i) => actual[i] - value);
  return Math.hypot(...gaps) / Math.hypot(...expected);
}

describe.each(["simd128", "relaxed"])("the %s build", (build) => {
  let lib: typeof import("../../lib/index.ts");

  beforeAll(async () => {
    // Node 20 has relaxed SIMD behind a flag.
    if (!(await relaxedSimd())) setFlagsFromString("--experimental-wasm-relaxed-simd");
    vi.resetModules();
    await (await import("../../lib/wasm.ts")).loadEngine(build);
    lib = await import("../../lib/index.ts");
  });

  async function begin(problem, options = {}) {
    const settings = {
      ...problem.shape,
      ...problem.penalties,
      optimizer: "preconditioned",
      seed: 1,
    };
    const training = await lib.Training.create(problem.examples, settings, {
      theta: problem.theta,
      ...options,
    });
    onTestFinished(() => training.dispose());
    expect(training.build).toBe(build);
    return training;
  }

  async function digits() {
    const settings = lib.presetSettings("digits");
    const examples = await lib.prepare(await lib.loadPresetSource("digits"), settings);
    return { examples, shape: settings };
  }

  async function train(training, evaluations, target = 0) {
    do await training.step();
    while (
      training.evaluations < evaluations &&
      training.point.total > target &&
      !training.stopReason
    );
    return training.point.total;
  }

  test.each(cases)("matches the reference: $name", async (reference) => {
    const { visible, hidden, decoder } = reference;
    const model = { visible, hidden, decoder, theta: new Float64Array(reference.theta) };
    const examples = {
      visible: reference.visible,
      count: reference.examples,
      values: new Float32Array(reference.data),
    };
    const { cost, gradient } = await lib.fastCostAndGradient(model, examples, reference);
    expect(relativeError([cost.total], [reference.cost])).toBeLessThan(1e-5);
    expect(relativeError(gradient, reference.gradient)).toBeLessThan(1e-5);
  });

  test.each(STARTS)(
    "reaches the classic result from start %i in 100 evaluations",
    async (start) => {
      const training = await begin(await exercise(start));
      expect(await train(training, 100, classicTarget(start))).toBeLessThanOrEqual(
        classicTarget(start),
      );
    },
  );

  test("reaches the digits' classic result in 100 evaluations", async () => {
    const training = await begin(await digits());
    expect(await train(training, 100, classicTarget("digits"))).toBeLessThanOrEqual(
      classicTarget("digits"),
    );
  });

  test("three workers compute the cost of all the examples", async () => {
    const problem = await exercise();
    const training = await begin(problem, { workers: 3 });
    expect(training.workers).toBe(3);
    const total = await train(training, 100, classicTarget(0));
    expect(total).toBeLessThanOrEqual(classicTarget(0));
    const exact = await lib.costAndGradient(training.model, problem.examples, problem.penalties);
    expect(total).toBeCloseTo(exact.cost.total, 6);
  });

  test.each([1, 2])("interruptions leave no trace, with %i workers", async (workers) => {
    const problem = await digits();
    const [calm, disturbed] = [
      await begin(problem, { workers }),
      await begin(problem, { workers }),
    ];
    for (let step = 0; step < 3; step++) {
      const pause = new AbortController();
      const interrupted = disturbed.advance(pause.signal);
      pause.abort();
      expect(await interrupted).toBeNull();
      expect(await disturbed.step()).toEqual(await calm.step());
    }
  });

  test("a change drops the evaluation under way", async () => {
    const problem = await exercise();
    const training = await begin(problem, { workers: 2 });
    await train(training, 20);
    const stale = training.advance();
    const penalties = { lambda: 2e-4, beta: 1, rho: 0.02 };
    training.setPenalties(penalties);
    expect(await stale).toBeNull();
    const point = await training.advance();
    const exact = await lib.costAndGradient(training.model, problem.examples, penalties);
    expect(point).toMatchObject({ event: "change", ...penalties });
    expect(point.total).toBeCloseTo(exact.cost.total, 6);
  });

  test("`for await` gives the points of `step` until convergence, and `using` disposes", async () => {
    const problem = await exercise();
    const [stepped, points] = [await begin(problem), []];
    const iterated = await begin(problem);
    {
      using training = iterated;
      for await (const point of training) if (points.push(point) === 3) break;
      for await (const point of training) points.push(point);
      expect(training.stopReason).not.toBeNull();
    }
    for (const point of [...points, null]) expect(await stepped.step()).toEqual(point);
    expect(() => iterated.model).toThrow("has been disposed of");
  });

  test("random seeds differ", async () => {
    const seeds = await Promise.all(Array.from({ length: 4 }, lib.randomSeed));
    expect(new Set(seeds).size).toBe(4);
    expect(seeds.every(Number.isInteger)).toBe(true);
  });

  test("bad input is named", async () => {
    const problem = await exercise();
    const { examples, shape, penalties } = problem;
    const withValue = (value) => ({ ...examples, values: examples.values.with(130, value) });
    for (const [change, message] of [
      [{ theta: new Float64Array(5) }, "θ has 5 entries, but a 64 → 25 model needs 3289."],
      [{ theta: problem.theta.with(2, Infinity) }, "Entry 3 of θ is Infinity."],
      [{ examples: withValue(Number.NaN) }, "Example 3 holds NaN."],
      [{ penalties: { ...penalties, rho: 0 } }, "rho must be a number from 0 to 1, both excluded"],
      [{ shape: { ...shape, hidden: 1e5 }, theta: undefined }, "use fewer hidden units"],
      [{ shape: { ...shape, hidden: 6e4 }, theta: undefined }, "need 2.4 GB of memory"],
    ]) {
      await expect(begin({ ...problem, ...change })).rejects.toThrow(message);
    }
    const huge = await begin({ ...problem, examples: withValue(1e30) });
    await expect(huge.step()).rejects.toThrow("The cost overflows");
  });
});
