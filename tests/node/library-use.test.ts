/** The library as a program without types may call it. */

import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import * as lib from "../../lib/index.ts";
import { parseSetting } from "../../lib/settings.ts";
import { loadEngine } from "../../lib/wasm.ts";

const scenes = await lib.loadPresetSource("natural");
const settings = { ...lib.presetSettings("natural"), examples: 200, hidden: 4 };
const data = await lib.prepare(scenes, settings);
const shape = { visible: 64, hidden: 4, decoder: "sigmoid" } as const;
const model = { ...shape, theta: await lib.initialTheta(shape, 7) };

const fileOf = (bytes) => ({ name: "file", size: 1, bytes: async () => bytes });

async function begin(options = {}, changes = {}, examples = data) {
  const training = await lib.Training.create(examples, { ...settings, ...changes }, options);
  onTestFinished(() => training.dispose());
  return training;
}

// First, since the engine's memory never shrinks.
test("a wide model goes through many examples in little memory", async () => {
  const wide = { visible: 1, hidden: 1024, decoder: "linear" } as const;
  const zeros = { ...wide, theta: new Float64Array(3 * 1024 + 1) };
  // Their activations alone are 80 MB in single precision.
  const count = 20_000;
  const many = { visible: 1, count, values: new Float32Array(count).fill(3, count / 2) };
  const { memory } = await loadEngine();
  const before = memory.buffer.byteLength;

  // With θ = 0 every a2 is ½ and every a3 is 0.
  const penalties = { lambda: 0, beta: 1, rho: 0.5 };
  for (const evaluate of [lib.costAndGradient, lib.fastCostAndGradient]) {
    const { cost, gradient } = await evaluate(zeros, many, penalties);
    expect(cost.total).toBeCloseTo(9 / 4, 6);
    expect(gradient.at(-1)).toBeCloseTo(-3 / 2, 6);
  }
  const activations = await lib.encode(zeros, many);
  expect([activations.length, activations.at(-1)]).toEqual([1024 * count, 0.5]);
  expect(memory.buffer.byteLength - before).toBeLessThan(60e6);

  const more = { visible: 1, count: 300_000, values: new Float32Array(300_000) };
  await expect(lib.trace(zeros, more, penalties)).rejects.toThrow("takes 7.4 GB of memory");
});

describe.each([1, 2])("a training with %i workers", (workers) => {
  test("gives overlapping calls their turns", async () => {
    const [calm, hurried] = [await begin({ workers }), await begin({ workers })];
    const calls = ["step", "step", "advance", "step", "advance", "advance"];
    const expected = [];
    for (const call of calls) expected.push(await calm[call]());
    expect(await Promise.all(calls.map((call) => hurried[call]()))).toEqual(expected);
  });

  test("lets a signal end only its own call", async () => {
    const [training, pause] = [await begin({ workers }), new AbortController()];
    const calls = [training.step(), training.step(pause.signal), training.step()];
    pause.abort();
    expect(await Promise.all(calls)).toMatchObject([{ iteration: 0 }, null, { iteration: 1 }]);
  });

  test("is not interrupted by the settings that it has", async () => {
    const training = await begin({ workers });
    const evaluation = training.advance();
    training.setPenalties(settings);
    training.setOptimizer(settings.optimizer);
    expect(await evaluation).toMatchObject({ event: "start" });
  });

  test("ends its calls when it is disposed of, and refuses later ones", async () => {
    const training = await begin({ workers });
    const calls = [training.step(), training.advance(), training.step()];
    training.dispose();
    expect(await Promise.all(calls)).toEqual([null, null, null]);
    for (const use of [
      () => training.step(),
      () => training.advance(),
      () => training[Symbol.asyncIterator]().next(),
      () => training.setPenalties(settings),
      () => training.setOptimizer("classic"),
      () => training.restart(model.theta),
      ...["model", "units", "iteration", "stopReason"].map((name) => () => training[name]),
    ]) {
      await expect(async () => use()).rejects.toThrow("has been disposed of");
    }
  });

  test("takes plain arrays", async () => {
    const plain = { ...data, values: [...data.values] };
    const typed = await begin({ workers, theta: model.theta });
    const untyped = await begin({ workers, theta: [...model.theta] }, {}, plain);
    expect(await untyped.step()).toEqual(await typed.step());
  });
});

test("a loop over a training ends when that is disposed of", async () => {
  const [training, points] = [await begin(), []];
  for await (const point of training) if (points.push(point) === 2) training.dispose();
  expect(points).toHaveLength(2);
});

describe.each([
  ["encode", data.values, (values) => lib.encode(model, { ...data, values })],
  ["encode's θ", model.theta, (theta) => lib.encode({ ...model, theta }, data)],
  ["the cost", data.values, (values) => lib.costAndGradient(model, { ...data, values }, settings)],
  ["writeMatrix", data.values, (values) => lib.writeMatrix({ ...data, values })],
  ["drawTiles", data.values.slice(0, 128), async (values) => lib.drawTiles(values, 64, data.tile)],
  ["a training", data.values, async (values) => (await begin({}, {}, { ...data, values })).step()],
  ["its θ", model.theta, async (theta) => (await begin({ theta })).step()],
])("%s", (_, numbers, use) => {
  test("takes a plain array, and either precision", async () => {
    const expected = await use(numbers);
    expect(await use([...numbers])).toEqual(expected);
    expect(await use(Float64Array.from(numbers))).toEqual(expected);
  });

  test("says what to pass in place of a buffer, rows or a length", async () => {
    for (const wrong of [numbers.buffer, [[...numbers]], numbers.length]) {
      await expect(use(wrong)).rejects.toThrow("typed array");
    }
  });
});

test("numbers in place of an object are named as such", async () => {
  const { values } = data;
  await expect(lib.encode(model, [...values])).rejects.toThrow(
    "Invalid Examples: it must be an object with named fields, not an array.",
  );
  await expect(begin({}, {}, values)).rejects.toThrow("Invalid Examples");
  await expect(lib.encode(model.theta, data)).rejects.toThrow("Invalid Model");
  expect(() => lib.runFromTheta(model.theta, shape, settings)).toThrow("Invalid BareTheta");
});

test("a file's bytes may be a buffer, a view or a plain array", async () => {
  const bytes = await lib.writeMatrix(data);
  const padded = new Uint8Array([0, ...bytes]);
  for (const form of [bytes.buffer, new DataView(padded.buffer, 1), [...bytes]]) {
    expect((await lib.readFiles([fileOf(form)])).data.source.values).toEqual(data.values);
  }
  const workspace = readFileSync(new URL("../fixtures/cases/check/right.mat", import.meta.url));
  const { verdict } = await lib.checkWorkspace(fileOf(Uint8Array.from(workspace).buffer));
  expect(verdict).toBe("right");
});

test("what is no file is not blamed on a file", async () => {
  const bytes = await lib.writeMatrix(data);
  for (const wrong of [bytes, bytes.buffer, "x.npy", { name: "x.npy", size: 1, bytes }]) {
    await expect(lib.readFiles(wrong)).rejects.toThrow("A file must be { name, size, bytes }");
    await expect(lib.readFiles([wrong])).rejects.toThrow("A file must be");
    await expect(lib.checkWorkspace(wrong)).rejects.toThrow("A file must be");
  }
  await expect(lib.readFiles([fileOf([0.5, 300])])).rejects.toThrow("bytes() must give");
});

test("a preset that does not exist is refused", async () => {
  const refusal = 'preset must be natural, digits, colour, words or planted, not "mnist"';
  expect(() => lib.presetSettings("mnist")).toThrow(refusal);
  await expect(lib.loadPresetSource("mnist")).rejects.toThrow(refusal);
});

test.each(["npz", "mat"])(
  "what the sliders do not reach is saved as %s, and goes on",
  async (to) => {
    const changes = { lambda: 0.2, beta: 50, rho: 0.9, hidden: 2000 };
    const wide = { ...settings, ...changes };
    const training = await begin({}, changes, await lib.prepare(scenes, wide));
    const history = [await training.step()];
    const bytes = await lib.writeRun(
      { ...data, model: training.model, settings: wide, history },
      to,
    );

    const { run } = await lib.readFiles([fileOf(bytes)]);
    const resumed = await lib.resume(run, scenes);
    expect(resumed).toMatchObject({ settings: changes, isOwnData: true });
    const again = await begin({ theta: run.model.theta }, resumed.settings, resumed.data);
    expect((await again.step()).total).toBe(history[0].total);
  },
);

test("a link can hold such a value", () => {
  expect(parseSetting("lambda", "0.2", { widest: true })).toBe(0.2);
  expect(() => parseSetting("rho", "1", { widest: true })).toThrow("both excluded");
});

test.each([{ seed: -1 }, { seed: 2 ** 32 }, { hidden: 2.5 }, { lambda: "0.1" }, { beta: null }])(
  "%j, which could not be saved, does not train",
  async (changes) => {
    await expect(begin({}, changes)).rejects.toThrow(`setting ${Object.keys(changes)} must be`);
  },
);

test("a matrix that could not be read again is not written", async () => {
  const count = 100_001;
  const large = { visible: 1000, count, values: new Float32Array(1000 * count) };
  await expect(lib.writeMatrix(large)).rejects.toThrow("use at most 100,000 examples");
});

test("settings that were written out before there were three models are those of KL", async () => {
  const today = { ...lib.presetSettings("natural"), examples: 50, resolution: 64 };
  const { sparsity, k, l1, ...settings } = today;
  const source = await lib.loadPresetSource("natural");
  expect(await lib.settingsFor(source, settings)).toEqual(today);
  const data = await lib.prepare(source, settings);
  const training = await lib.Training.create(data, settings);
  const run = { ...data, model: training.model, settings, history: [] };
  training.dispose();

  expect(await lib.writeRun(run, "npz")).toEqual(
    await lib.writeRun({ ...run, settings: today }, "npz"),
  );
  expect(await lib.resume(run, source)).toMatchObject({ settings: today, isOwnData: true });
});
