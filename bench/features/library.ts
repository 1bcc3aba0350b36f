/** Each task through the built package: `library.js PACKAGE JOB`. It prints its time and its answer. */

import { openSync, readFileSync, readSync, statSync, writeFileSync } from "node:fs";
import type * as Library from "../../lib/index.ts";
import type { Job } from "./jobs.ts";

type Values = Float32Array | Float64Array | number[];

const library: typeof Library = await import(process.argv[2]);
const { task, files, settings }: Job & { settings: Library.Settings } = JSON.parse(process.argv[3]);
const PENALTIES = { lambda: 1e-4, beta: 3, rho: 0.01 };

const inputs = files.map((name): Library.FileInput => {
  const file = openSync(name, "r");
  return {
    name,
    size: statSync(name).size,
    bytes: async () => readFileSync(name),
    read: (buffer, position) => readSync(file, buffer, { position }),
  };
});

function problem(): [Library.Model, Library.Examples] {
  const [theta, x] = files.map((name) => readFileSync(name));
  const { hidden, examples: count } = settings;
  const values = new Float32Array(x.buffer, x.byteOffset, x.length / 4);
  const weights = new Float64Array(theta.buffer, theta.byteOffset, theta.length / 8);
  const visible = values.length / count;
  return [
    { visible, hidden, decoder: "sigmoid", theta: weights },
    { visible, count, values },
  ];
}

const TASKS: Record<Job["task"], () => Promise<Values>> = {
  async read() {
    const { source } = (await library.readFiles(inputs)).data as Library.DataReading;
    return source.kind === "images" ? source.images[0].pixels : source.values;
  },
  async prepare() {
    return (await library.prepare(await library.loadPresetSource(settings.preset), settings))
      .values;
  },
  encode: () => library.encode(...problem()),
  reconstruct: () => library.reconstruct(...problem()),
  cost: async () => (await library.costAndGradient(...problem(), PENALTIES)).gradient,
  fastCost: async () => (await library.fastCostAndGradient(...problem(), PENALTIES)).gradient,
  async check() {
    const { cost, verdict } = await library.checkWorkspace(inputs[0]);
    return [verdict === "right" ? cost.ours : 2 * cost.ours];
  },
  async copyModel() {
    const run = (await library.readFiles(inputs)).run as Library.SavedRun;
    const format = files[0].slice(-3) as Library.ModelFormat;
    writeFileSync(`saved.${format}`, await library.writeRun(run, format));
    return run.model.theta;
  },
  async saveMatrix() {
    const [, examples] = problem();
    writeFileSync("saved.npy", await library.writeMatrix(examples));
    return examples.values;
  },
};

/** The root mean square of a sample, as in plain.py. */
function sizeOf(values: Values): number {
  const STEP = 97;
  let squares = 0;
  for (let at = 0; at < values.length; at += STEP) squares += values[at] ** 2;
  return Math.sqrt(squares / Math.ceil(values.length / STEP));
}

const start = performance.now();
const result = await TASKS[task]();
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, answer: sizeOf(result) }));
