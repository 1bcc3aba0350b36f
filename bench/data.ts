/** Preparing data and checking a full workspace, in Node on the page's own modules. */

import { checkWorkspace } from "../lib/check.ts";
import { costAndGradient, initialTheta } from "../lib/model.ts";
import { prepare } from "../lib/prepare.ts";
import { loadPresetSource } from "../lib/presets.ts";
import { presetSettings } from "../lib/settings.ts";
import { type Figure, interleavedMedians } from "./figures.ts";

const ROUNDS = 3;

export async function data(): Promise<Figure[]> {
  const [natural, colour] = [presetSettings("natural"), presetSettings("colour")];
  const scenes = await loadPresetSource("natural");
  const colourScenes = await loadPresetSource("colour");
  await Promise.all([prepare(scenes, natural), prepare(colourScenes, colour)]);
  const [right, mistaken, unknown] = await Promise.all([1, 10_000, 1.37].map(fullWorkspace));

  const jobs: Record<string, () => Promise<unknown>> = {
    "Decode, whiten and cut the scenes": async () =>
      prepare(await loadPresetSource("natural"), natural),
    "Patches for a new seed": () => prepare(scenes, { ...natural, seed: 2 }),
    "10,000 patches of 32×32": () => prepare(scenes, { ...natural, patch: 32 }),
    "100,000 colour patches with ZCA": () => prepare(colourScenes, { ...colour, examples: 1e5 }),
    "Check 64×10,000: right": () => checkWorkspace(right),
    "Check 64×10,000: no-mean": () => checkWorkspace(mistaken),
    "Check 64×10,000: nothing fits": () => checkWorkspace(unknown),
  };
  const timers = Object.values(jobs).map((job) => async () => {
    const start = performance.now();
    await job();
    return performance.now() - start;
  });
  const times = await interleavedMedians(ROUNDS, timers);
  return Object.keys(jobs).map((name, index) => ({ name, value: times[index], unit: "ms" }));
}

/** The exercise at its random start, with the examples' share of the gradient times `factor`. */
async function fullWorkspace(factor: number) {
  const settings = presetSettings("natural");
  const { lambda, rho, beta, hidden, decoder } = settings;
  const patches = await prepare(await loadPresetSource("natural"), settings);
  const shape = { visible: patches.visible, hidden, decoder };
  const theta = await initialTheta(shape, 1);
  const { cost, gradient } = await costAndGradient({ ...shape, theta }, patches, settings);
  const grad = gradient.map((value, index) => {
    const decay = index < 2 * shape.visible * hidden ? lambda * theta[index] : 0;
    return factor * (value - decay) + decay;
  });
  const scalars = Object.entries({ lambda, rho, beta, cost: cost.total });
  const bytes = Buffer.concat([
    Buffer.from(`${"MATLAB 5.0 MAT-file".padEnd(124)}\x00\x01IM`),
    matVariable("patches", patches.visible, patches.values),
    matVariable("theta", theta.length, theta),
    matVariable("grad", grad.length, grad),
    ...scalars.map(([name, value]) => matVariable(name, 1, [value])),
  ]);
  return { name: "workspace.mat", size: bytes.length, bytes: async () => bytes };
}

/** A matrix of doubles in MAT v5. The library itself writes only models. */
function matVariable(name: string, rows: number, values: ArrayLike<number>): Buffer {
  const [INT8, INT32, UINT32, DOUBLE, MATRIX, DOUBLE_CLASS] = [1, 5, 6, 9, 14, 6];
  const words = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);
  const element = (tag: number, data: Buffer) =>
    Buffer.concat([words(tag, data.length), data, Buffer.alloc(-data.length & 7)]);
  const parts = [
    element(UINT32, words(DOUBLE_CLASS, 0)),
    element(INT32, words(rows, values.length / rows)),
    element(INT8, Buffer.from(name)),
    element(DOUBLE, Buffer.from(Float64Array.from(values).buffer)),
  ];
  return element(MATRIX, Buffer.concat(parts));
}
