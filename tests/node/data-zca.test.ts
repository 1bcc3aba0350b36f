/** A ZCA that is too large for eigenvectors: its values, its progress, and Ctrl-C. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPresetSource, prepare, presetSettings, resume } from "../../lib/index.ts";
import { commandIn, startCommand, useFolder } from "../support/command.ts";

const folder = useFolder();
const { python } = commandIn(folder);
const scenes = await loadPresetSource("colour");
const settings = { ...presetSettings("colour"), patch: 14, examples: 1500 };
const unchanged = { spectrum: false, divisor: 1, clip: null, zca: null };
const patches = await prepare(scenes, settings, { preparation: unchanged });

test.each([
  ["patches", 1500, 1, 1e-5],
  ["fewer patches than pixels", 100, 1, 1e-5],
  ["values too large to iterate on", 1500, 30, 1e-3],
])("the ZCA of %s is NumPy's", async (_, count, factor, tolerance) => {
  const { visible, tile } = patches;
  const values = patches.values.slice(0, count * visible).map((value) => factor * value);
  const source = { kind: "examples", visible, count, values, tile, scaling: "unit" } as const;
  const data = await prepare(source, settings);
  writeFileSync(join(folder, "x"), values);
  writeFileSync(join(folder, "zca"), data.preparation.zca.matrix);
  writeFileSync(join(folder, "whitened"), data.values);
  const errors = await python(`
x = np.fromfile("x", np.float32).reshape(${count}, -1).astype(float)
x -= x.mean(axis=0)
s, u = np.linalg.eigh(x.T @ x / len(x))
zca = u / np.sqrt(s + 0.1) @ u.T
error = lambda ours, exact: np.linalg.norm(ours - exact.ravel()) / np.linalg.norm(exact)
print([float(error(np.fromfile("zca"), zca)), float(error(np.fromfile("whitened", np.float32), x @ zca))])`);
  expect(Math.max(...JSON.parse(errors))).toBeLessThan(tolerance);
});

test("progress rises to 1, for a new ZCA and for a saved one", async () => {
  const [fitting, repeating] = [[], []];
  const data = await prepare(scenes, settings, { onProgress: (share) => fitting.push(share) });
  expect([fitting[0], fitting.at(-1)]).toEqual([0, 1]);
  const steps = fitting.slice(1).map((share, at) => share - fitting[at]);
  expect(Math.min(...steps)).toBeGreaterThan(0);
  expect(Math.max(...steps)).toBeLessThan(0.1);

  const theta = new Float64Array(3 * data.visible + 1);
  const model = { visible: data.visible, hidden: 1, decoder: "linear", theta } as const;
  const run = { ...data, model, settings: { ...settings, hidden: 1 }, history: [] };
  await resume(run, scenes, { onProgress: (share) => repeating.push(share) });
  expect(repeating).toEqual([512 / 1500, 1024 / 1500, 1]);
});

test("an exception of onProgress comes back, and the engine goes on", async () => {
  const small = { ...settings, patch: 4 };
  const before = await prepare(scenes, small);
  const onProgress = () => {
    throw new Error("my own");
  };
  await expect(prepare(scenes, small, { onProgress })).rejects.toThrow("my own");
  expect((await prepare(scenes, small)).fingerprint).toEqual(before.fingerprint);
});

test("the command shows the progress, and Ctrl-C ends it there", async () => {
  const flags = ["--preset", "colour", "--patch", "32"];
  const { child, output, finished } = startCommand(["train", ...flags], folder);
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toMatch(/Whitening.*: [1-9]\d*%/);
  child.kill("SIGINT");
  const { stdout, stderr } = await finished;
  expect([child.signalCode, stdout]).toEqual(["SIGINT", ""]);
  expect(stderr).not.toMatch(/100%|Evaluation/);
});
