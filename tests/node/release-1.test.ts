/** What the first release saved, and the programs of its manual. */

import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readFiles, writeRun } from "../../lib/index.ts";
import { findOctave, findPython } from "../../scripts/programs.ts";
import { GARDEN, MODELS, pinned } from "../fixtures/release-1/cases.js";
import expected from "../fixtures/release-1/expected.json";
import { commandIn, startCommand, startProgram, stdoutOf, useFolder } from "../support/command.ts";
import { inMemory, largestDifference, onDisk, sourceOf } from "../support/files.ts";

const folder = useFolder();
const { train, evaluate, python } = commandIn(folder);
const pixelsOf = async (path) => (await sourceOf(onDisk(path))).images[0].pixels;

describe.each(Object.entries(MODELS))("%s", (name, { files }) => {
  const { cost, settings, later } = expected.models[name];

  test("knows its data, and has the same settings, cost and filters", async () => {
    const args = ["train", ...files, "--from", pinned(name), "--max-evaluations", "0", "--json"];
    const { stdout, stderr } = await startCommand([...args, "--filters", "f.png"], folder).finished;
    expect(stderr).not.toContain("not the examples");
    expect(JSON.parse(stdout).settings).toEqual({ ...settings, sparsity: "kl", k: 2, l1: 0.5 });
    expect(JSON.parse(stdout).cost / cost).toBeCloseTo(1, 5);
    const pictures = await Promise.all(
      [join(folder, "f.png"), pinned(`${name}.png`)].map(pixelsOf),
    );
    expect(largestDifference(...pictures)).toBeLessThan(1.5 / 255);
  });

  test("goes on as it did", async () => {
    const result = await train(...files, "--from", pinned(name), "--max-evaluations", "4");
    expect(result.cost / later).toBeCloseTo(1, 4);
  });

  test("loses no variable when it is saved again", async () => {
    const { run } = await readFiles([onDisk(pinned(name))]);
    const again = await writeRun(run, name.split(".")[1]);
    expect((await readFiles([inMemory(name, again)])).run).toEqual(run);

    await evaluate(...files, "--from", pinned(name), "--out", name);
    const load = name.endsWith("mat") ? "scipy.io.loadmat" : "np.load";
    const changed = await python(`import scipy.io
old, new = ${load}("${pinned(name)}"), ${load}("${name}")
print([k for k in old if not k.startswith("__") and not np.array_equal(old[k], new[k])])`);
    expect(changed.trim()).toBe("['format_version']");
  });
});

test("the manual's commands reach the same costs", async () => {
  mkdirSync(join(folder, "photos"));
  cpSync(GARDEN, join(folder, "photos/garden.jpg"));
  const lines = readFileSync(pinned("programs/commands.txt"), "utf8").trim().split("\n");
  for (const [at, line] of lines.entries()) {
    const printed = JSON.parse(await stdoutOf(startCommand(line.split(" ").slice(2), folder)));
    // Whole runs on another processor round differently, and so end in a neighbouring minimum.
    expect((printed.cost ?? printed) / expected.commands[at], line).toBeCloseTo(1, 1.7);
  }
});

test("the manual's NumPy and Octave programs print the same cost from today's files", async () => {
  await evaluate("--from", pinned("natural.npz"), "--out", "model.npz", "--save-data", "x.npy");
  await evaluate("--from", pinned("natural.npz"), "--out", "model.mat");
  const commands = {
    "cost.py": [findPython()],
    "cost.m": [findOctave(), "--quiet", "--no-history"],
  };
  for (const [name, [program, ...flags]] of Object.entries(commands)) {
    const printed = await stdoutOf(
      startProgram(program, [...flags, pinned(`programs/${name}`)], folder),
    );
    expect(printed / expected.programs[name]).toBeCloseTo(1, 6);
  }
});
