/** Top-k and L1 models on their way out: saved and exported, and read by NumPy, SciPy and Octave. */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  measures,
  prepare,
  presetSettings,
  readFiles,
  Training,
  writeMatrix,
  writeRun,
  writeSae,
  writeSaeZip,
} from "../../lib/index.ts";
import { findOctave } from "../../scripts/programs.ts";
import reference from "../fixtures/reference/dictionary.json";
import { commandIn, startProgram, stdoutOf, useFolder } from "../support/command.ts";
import { inMemory, largestDifference, sample, sourceOf } from "../support/files.ts";
import { READ_SAE } from "../support/sae.ts";

const folder = useFolder();
const { python } = commandIn(folder);
const octave = (code) =>
  stdoutOf(startProgram(findOctave(), ["--quiet", "--no-history", "--eval", code], folder));
const put = (name, bytes) => writeFileSync(join(folder, name), bytes);

const manual = readFileSync(new URL("../../docs/data-and-formats.md", import.meta.url), "utf8");
const recipes = manual.slice(manual.indexOf("### Top-k and L1")).matchAll(/```\w+\n(.*?)```/gs);
const [NUMPY_COST, OCTAVE_COST] = [...recipes].map((match) => match[1]);
const SCIPY_LOAD = manual.match(/`(scipy\.io\.loadmat.*?)`/)[1];

async function exportTo(name, run) {
  const { files, note } = await writeSae(run);
  rmSync(join(folder, name), { recursive: true, force: true });
  mkdirSync(join(folder, name));
  for (const file of files) put(`${name}/${file.name}`, file.bytes);
  const weights = files.map((file) => file.name).filter((file) => file !== "cfg.json");
  return {
    weights,
    note,
    config: JSON.parse(readFileSync(join(folder, name, "cfg.json"), "utf8")),
  };
}

describe.each(reference.cases)("$name", (known) => {
  const { visible, hidden, sparsity, k, l1 } = known;
  const own = sparsity === "topk" ? { k } : { l1 };
  const theta = Float64Array.from(known.theta);
  const point = { ...known.cost, lambda: 0, beta: 0, rho: 0.5, ...own };
  const run = {
    model: { visible, hidden, decoder: "linear", sparsity, ...(k && { k }), theta },
    settings: { ...presetSettings("words"), sparsity, hidden, ...own },
    tile: { width: visible, height: 1, channels: 1, order: "rows" },
    preparation: { spectrum: false, divisor: 1, clip: null, zca: null },
    history: [{ ...point, iteration: 0, evaluations: 1, event: "start" }],
  };
  const putData = async () =>
    put("x.npy", await writeMatrix({ visible, count: known.examples, values: known.data }));

  test("is saved whole, and the manual's recipes give PyTorch's cost", async () => {
    await putData();
    for (const format of ["npz", "mat"]) {
      const bytes = await writeRun(run, format);
      expect((await readFiles([inMemory("model", bytes)])).run).toEqual(run);
      put(`model.${format}`, bytes);
    }
    const scipy = `import scipy.io\n${NUMPY_COST.replace('np.load("model.npz")', SCIPY_LOAD)}`;
    for (const printed of [python(NUMPY_COST), python(scipy), octave(OCTAVE_COST)]) {
      expect(Number(await printed)).toBeCloseTo(known.cost.total, 11);
    }
  });

  test("is exported with PyTorch's activations", async () => {
    await putData();
    const { weights, note, config } = await exportTo("sae", run);
    expect(note).toBeNull();
    expect(weights).toEqual(["sae_weights.safetensors", ...(k ? ["sae.safetensors"] : [])]);
    expect(config).toEqual({
      ...(k ? { architecture: "topk", k: Math.min(k, hidden) } : { architecture: "standard" }),
      ...{ d_in: visible, d_sae: hidden, num_latents: hidden, dtype: "float32" },
      ...{ apply_b_dec_to_input: true, normalize_activations: "none" },
      metadata: { sae_lens_version: "6.18.0", exported_by: "sparse-autoencoder" },
    });
    for (const file of weights) {
      const printed = await python(`${READ_SAE}x = np.load("x.npy").T
code, rebuilt = rebuild("sae", "${file}", x)
print(json.dumps([code.ravel().tolist(), unexplained(x, rebuilt)]))`);
      const [code, unexplained] = JSON.parse(printed);
      expect(largestDifference(code, known.activations)).toBeLessThan(1e-9);
      expect(unexplained).toBeCloseTo(known.measures.unexplained, 11);
    }
  });
});

async function trained(file, changes) {
  const source = await sourceOf(sample(file));
  const settings = { ...presetSettings("natural"), hidden: 12, examples: 500, ...changes };
  const data = await prepare(source, settings);
  const training = await Training.create(data, settings, { maxEvaluations: 20 });
  while (await training.step());
  const { model } = training;
  training.dispose();
  return { source, data, run: { ...data, model, settings, history: [] } };
}

test.each([
  ["topk", "none"],
  ["l1", "none"],
  ["topk", "zca"],
])("a %s export with whitening %s acts on raw bytes", async (sparsity, whitening) => {
  const { source, data, run } = await trained("digits-uint8.npy", { sparsity, whitening });
  expect(data.preparation.divisor).toBe(255);
  put("raw.npy", await writeMatrix(source));
  put("model.npz", await writeRun(run, "npz"));
  const { weights, note } = await exportTo("sae", run);
  expect(note).toBeNull();

  const { unexplained } = await measures(run.model, data);
  expect(unexplained).toBeLessThan(0.95);
  for (const file of weights) {
    // Our share is of the whitened examples.
    const share = await python(`${READ_SAE}x = np.load("raw.npy").T
zca = np.load("model.npz").get("ZCAWhite", np.eye(784))
print(unexplained(x @ zca, rebuild("sae", "${file}", x)[1] @ zca))`);
    expect(Number(share)).toBeCloseTo(unexplained, 4);
  }
});

test("an export of a photograph's model says that it acts on prepared patches", async () => {
  const { data, run } = await trained("photo.JPG", { sparsity: "topk" });
  put("x.npy", await writeMatrix(data));
  const { note } = await exportTo("sae", run);
  expect(note).toContain("acts on prepared patches");
  const share = await python(`${READ_SAE}x = np.load("x.npy").T
print(unexplained(x, rebuild("sae", "sae.safetensors", x)[1]))`);
  expect(Number(share)).toBeCloseTo((await measures(run.model, data)).unexplained, 4);

  const zip = await writeSaeZip(run);
  put("sae.zip", zip.bytes);
  const same = await python(`import zipfile
archive = zipfile.ZipFile("sae.zip")
print(*(name for name in archive.namelist() if archive.read(name) == open(f"sae/{name}", "rb").read()))`);
  expect(same).toBe("cfg.json sae_weights.safetensors sae.safetensors\n");
  expect(zip.note).toBe(note);
});

test("a KL model is not exported, and neither is a θ that does not fit", async () => {
  const { run } = await trained("patches.npy", {});
  for (const write of [writeSae, writeSaeZip]) {
    await expect(write(run)).rejects.toThrow("only a top-k or L1 model can be exported");
    const model = { ...run.model, sparsity: "l1", decoder: "linear", hidden: 13 };
    await expect(write({ ...run, model })).rejects.toThrow(/could not be exported: .*θ/);
  }
});
