/** Saved models and bare θ, also through the real NumPy, SciPy and Octave. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { historyCsv, readFiles, runFromTheta, writeMatrix, writeRun } from "../../lib/index.ts";
import { costAndGradient } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { presetSettings } from "../../lib/settings.ts";
import { findOctave, findPython } from "../../scripts/programs.ts";
import { useFolder } from "../support/command.ts";
import { formatSample, inMemory, noise, npy, onDisk, sample, sourceOf } from "../support/files.ts";

const folder = useFolder();
const inFolder = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
const [PYTHON, OCTAVE] = [findPython(), findOctave()];
const python = (code) => inFolder(PYTHON, "-c", code);
const octave = (code) => inFolder(OCTAVE, "--quiet", "--no-history", "--eval", code);
const open = (name) => readFiles([onDisk(folder, name)]);

const manual = readFileSync(new URL("../../docs/data-and-formats.md", import.meta.url), "utf8");
const [NUMPY_COST, NUMPY_PREPARE, OCTAVE_COST] = [...manual.matchAll(/```\w+\n(.*?)```/gs)].map(
  (match) => match[1],
);
const SCIPY_LOAD = manual.match(/`(scipy\.io\.loadmat.*?)`/)[1];

const numbers = (length, valueAt) => Float64Array.from({ length }, (_, at) => valueAt(at));
const POINT = {
  total: 0.75,
  reconstruction: 0.5,
  decay: 0.125,
  sparsity: 0.125,
  lambda: 0.003,
  beta: 5,
  rho: 0.035,
};

/** What the two version-1 files hold. They must open in every later release. */
const VERSION_1 = {
  model: { visible: 12, hidden: 3, decoder: "linear", theta: numbers(87, (at) => (at - 40) / 7) },
  settings: {
    preset: "colour",
    ...{ sparsity: "kl", k: 2, l1: 0.5 },
    lambda: 0.003,
    beta: 5,
    rho: 0.035,
    seed: 4294967295,
    hidden: 3,
    patch: 4,
    examples: 500,
    channels: 3,
    resolution: 192,
    whitening: "zca",
    decoder: "linear",
    optimizer: "classic",
  },
  tile: { width: 4, height: 1, channels: 3, order: "rows" },
  preparation: {
    spectrum: true,
    divisor: 255,
    clip: 0.75,
    zca: { mean: numbers(12, (at) => at / 3), matrix: numbers(144, (at) => at / 9) },
  },
  history: [
    { ...POINT, iteration: 0, evaluations: 1, event: "start" },
    { ...POINT, iteration: 1, evaluations: 3, event: "step" },
    { ...POINT, iteration: 1, evaluations: 4, event: "change", beta: 0 },
  ],
};

async function save(run) {
  for (const format of ["npz", "mat"])
    writeFileSync(join(folder, `model.${format}`), await writeRun(run, format));
}

describe.each(["npz", "mat"])("a model saved as %s", (format) => {
  test("in version 1 opens", async () => {
    const reading = await readFiles([formatSample(`model-v1.${format}`)]);
    expect(reading).toEqual({
      run: VERSION_1,
      modelFile: `model-v1.${format}`,
      data: null,
      theta: null,
      workspace: null,
      notes: [],
    });
  });

  test("restores the run", async () => {
    const bare = {
      ...VERSION_1,
      history: [],
      preparation: { spectrum: false, divisor: 1, clip: null, zca: null },
    };
    for (const run of [VERSION_1, bare]) {
      expect((await readFiles([inMemory("model", await writeRun(run, format))])).run).toEqual(run);
    }
  });

  test("fixes the axis of data that comes before it", async () => {
    const { data } = await readFiles([npy([12, 5], noise), formatSample(`model-v1.${format}`)]);
    expect(data.source).toMatchObject({ visible: 12, count: 5 });
  });
});

test.each([
  ["sigmoid", "none"],
  ["linear", "zca"],
])("the manual's snippets compute our cost with a %s decoder", async (decoder, whitening) => {
  const settings = { ...presetSettings("natural"), hidden: 7, decoder, whitening };
  const raw = await sourceOf(sample("patches.npy"), { choices: { scaling: "normalise" } });
  const dataset = await prepare(raw, settings);
  const model = { visible: 64, hidden: 7, decoder, theta: numbers(967, (at) => noise(at) - 0.5) };
  await save({
    model,
    settings,
    tile: dataset.tile,
    preparation: dataset.preparation,
    history: VERSION_1.history,
  });
  writeFileSync(join(folder, "x.npy"), await writeMatrix(dataset));
  writeFileSync(join(folder, "raw.npy"), await writeMatrix(raw));

  const { cost } = await costAndGradient(model, dataset, settings);
  const scipy = `import scipy.io\n${NUMPY_COST.replace('np.load("model.npz")', SCIPY_LOAD)}`;
  for (const printed of [python(NUMPY_COST), python(scipy), octave(OCTAVE_COST)]) {
    expect(Number(printed) / cost.total).toBeCloseTo(1, 11);
  }
  const again = python(
    `${NUMPY_COST}${NUMPY_PREPARE}print(abs(prepare(np.load("raw.npy")) - x).max())`,
  );
  expect(Number(again.split("\n")[1])).toBeLessThan(1e-5);
  expect(octave("load model.mat; disp(isequal(theta, [W1(:); W2(:); b1; b2]))")).toBe("1\n");
});

test("a model that Octave saved again opens, and is a workspace once it has a cost", async () => {
  await save(VERSION_1);
  octave("load model.mat; save text.mat; save -v7 v7.mat; cost = 1; save work.mat");
  for (const name of ["text.mat", "v7.mat"]) expect((await open(name)).run).toEqual(VERSION_1);
  expect(await open("work.mat")).toMatchObject({ run: null, workspace: 0 });
});

test("Octave's own HDF5 is refused with the way to save it", async () => {
  octave("patches = rand(4, 9); save -hdf5 octave.h5 patches");
  await expect(open("octave.h5")).rejects.toThrow("save it again with save -v7");
});

test.each([
  ["theta=x, W1grad=x", 0],
  ["cost=1, grad=x", 0],
  ["loss=x", null],
])("data beside %s is workspace number %s", async (others, workspace) => {
  python(`import numpy as np; x = np.ones(7); np.savez("some.npz", data=np.eye(4, 9), ${others})`);
  expect(await open("some.npz")).toMatchObject({ workspace });
});

test.each([
  ['m["format_version"] = 4', /format version 4 .* open it in a newer one/],
  ['del m["rho"]', /rho is missing/],
  ['m["rho"] = 7', /rho must be a number from/],
  ['m["decoder"] = "tanh"', /decoder must be sigmoid or linear/],
  ['m["hidden"] = 4', /theta holds 87 values where 112 belong/],
  ['m["theta"][4] = np.nan', /entry 5 of theta is NaN/],
  ['m["W1"][0, 1] = 0', /W1 differs from its part of theta/],
  ['m["tile_shape"][0] = 999', /tile_shape does not fit/],
  ['m["prep_divisor"] = 0', /prep_divisor must be positive/],
  ['del m["meanPatch"]', /meanPatch is missing/],
  ['m["history"][1, 9] = 5', /row 2 of history/],
])("a model after %s is refused, even beside good data", async (edit, cause) => {
  await save(VERSION_1);
  python(
    `import numpy as np; m = dict(np.load("model.npz")); ${edit}; np.savez("edited.npz", **m)`,
  );
  await expect(readFiles([sample("photo.JPG"), onDisk(folder, "edited.npz")])).rejects.toThrow(
    cause,
  );
});

test("the history's CSV has a header and a row for each point", () => {
  expect(historyCsv(VERSION_1.history.slice(1))).toBe(
    "iteration,evaluations,total,reconstruction,decay,sparsity,lambda,beta,rho,event\n" +
      "1,3,0.75,0.5,0.125,0.125,0.003,5,0.035,step\n1,4,0.75,0.5,0.125,0.125,0.003,0,0.035,change\n",
  );
});

describe("a bare θ", () => {
  const natural = presetSettings("natural");
  const SHAPE = { visible: 64, hidden: 25, decoder: "sigmoid" };
  const TRAINED = `import numpy as np, scipy.io
random = np.random.default_rng(1)
W1 = random.normal(size=(25, 64)); W2 = W1.T + random.normal(size=(64, 25))
b1, b2 = random.normal(size=25), random.normal(size=64)
unroll = lambda order: np.concatenate([W1.ravel(order), W2.ravel(order), b1, b2])
print(unroll("F").tolist())
`;

  test("fits several sizes until data or the caller gives one", async () => {
    python(`${TRAINED}scipy.io.savemat("theta.mat", dict(opttheta=unroll("F")))`);
    const input = onDisk(folder, "theta.mat");
    const { theta } = await readFiles([input]);
    expect(theta.shape).toBeNull();
    expect(theta.shapes.slice(0, 2)).toEqual([SHAPE, { ...SHAPE, visible: 25, hidden: 64 }]);
    for (const data of ["patches.npy", "photo.JPG"]) {
      expect((await readFiles([input, sample(data)])).theta.shape).toEqual(SHAPE);
    }
    expect((await readFiles([input], { visible: 25 })).theta.shape.hidden).toBe(64);
    expect(() => runFromTheta(theta, { ...SHAPE, hidden: 9 }, natural)).toThrow(/does not fit/);
  });

  test.each([
    'np.savez(file, theta=0 * unroll("F"), opttheta=unroll("F"), hidden_size=25)',
    'np.savez(file, theta=unroll("C"), patches=random.random((64, 10)))',
    'np.save(file, unroll("F"))',
    "np.savez(file, W1=W1, W2=W2, b1=b1, b2=b2)",
    "np.savez(file, W1=W1.T, W2=W2.T, b1=b1, b2=b2)",
  ])("opens from %s", async (line) => {
    const expected = JSON.parse(python(`${TRAINED}with open("weights", "wb") as file: ${line}`));
    const { theta } = await open("weights");
    const { model } = runFromTheta(theta, theta.shape ?? theta.shapes[0], natural);
    expect(model).toEqual({ ...SHAPE, theta: Float64Array.from(expected) });
  });

  test("that is untrained is first taken for a network that compresses", async () => {
    const { theta } = await readFiles([npy([3289], (at) => noise(at) - 0.5)]);
    expect(theta.shapes[0]).toEqual(SHAPE);
  });

  test("that fits no network is only noted beside data", async () => {
    python('import numpy as np; np.savez("angles.npz", theta=np.ones(9), patches=np.eye(16, 40))');
    expect(await open("angles.npz")).toMatchObject({
      theta: null,
      data: { source: { visible: 16, count: 40 } },
      notes: [expect.stringContaining("fits no network")],
    });
  });

  test("that fits no network is refused", async () => {
    python('import numpy as np; np.savez("odd.npz", theta=np.ones(3289), hiddenSize=24)');
    await expect(open("odd.npz")).rejects.toThrow(/3,289 values, which fits no network/);
  });
});
