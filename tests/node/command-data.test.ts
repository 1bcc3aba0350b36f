/** Which files and which examples a run of the command takes, alone and beside a model. */

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { historyCsv, prepare, presetSettings, readFiles, settingsFor } from "../../lib/index.ts";
import { ROOT } from "../../scripts/shell.ts";
import { pinned } from "../fixtures/release-1/cases.js";
import released from "../fixtures/release-1/expected.json";
import { commandIn, runCommand, useFolder } from "../support/command.ts";
import { onDisk, sourceOf } from "../support/files.ts";
import { input } from "../support/page.ts";

const folder = useFolder();
const { train, evaluate, python } = commandIn(folder);
const DIGITS = join(ROOT, "data/digits/mnist-10k-idx3-gzip.bin");

async function evaluateWithNotes(...args: string[]) {
  const flags = ["--json", "--max-evaluations", "0"];
  const { stdout, stderr, status } = await runCommand(["train", ...flags, ...args], folder);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), notes: stderr };
}

describe("a file of 12,000 examples, sorted by class", () => {
  /** The first value of an example is its row's share of the file. */
  const rowsIn = async (matrix: string) =>
    JSON.parse(
      await python(`print(np.rint(np.load("${matrix}")[0] * 12000).astype(int).tolist())`),
    );
  beforeAll(() =>
    python(`x = np.random.default_rng(1).random((12000, 16))
x[:, 0] = np.arange(12000) / 12000
np.save("sorted.npy", x)
np.save("few.npy", x[::100])`),
  );

  test("is used whole by default, also by a model of other data", async () => {
    expect((await evaluate("sorted.npy")).examples).toBe(12_000);
    await train("few.npy", "--max-evaluations", "3", "--out", "few.npz");
    expect((await evaluate("sorted.npy", "--from", "few.npz")).examples).toBe(12_000);
    expect((await evaluate("few.npy", "sorted.npy", "--from", "few.npz")).examples).toBe(12_120);
  });

  test("is not doubled by a model's training matrix beside it", async () => {
    await train(
      "few.npy",
      "--max-evaluations",
      "3",
      "--out",
      "both.npz",
      "--save-data",
      "both.npy",
    );
    expect((await evaluate("both.npy", "few.npy", "both.npz")).examples).toBe(120);
  });

  test("gives a sample of all its parts, which the seed fixes and a model finds again", async () => {
    const sample = async (seed: string, ...more: string[]) => {
      await train(
        "sorted.npy",
        "--examples",
        "2000",
        "--seed",
        seed,
        "--save-data",
        "x.npy",
        ...more,
      );
      return rowsIn("x.npy");
    };
    const rows = await sample("1", "--max-evaluations", "3", "--out", "sample.npz");
    expect(new Set(rows).size).toBe(2000);
    // 200 are expected in each tenth, with a deviation of 12.
    for (let tenth = 0; tenth < 10; tenth++) {
      const count = rows.filter((row) => Math.floor(row / 1200) === tenth).length;
      expect(Math.abs(count - 200)).toBeLessThan(50);
    }
    expect(await sample("2", "--max-evaluations", "0")).not.toEqual(rows);

    const { notes } = await evaluateWithNotes(
      "sorted.npy",
      "--from",
      "sample.npz",
      "--save-data",
      "y.npy",
    );
    expect(notes).toContain("a random 2,000 of 12,000");
    expect(notes).not.toContain("not the examples");
    expect(await rowsIn("y.npy")).toEqual(rows);
  });

  test("tells the library which rows were picked, and holds out the others", async () => {
    const source = await sourceOf(onDisk(folder, "sorted.npy"));
    const settings = { ...presetSettings("natural"), examples: 500 };
    const [used, rest] = [
      await prepare(source, settings),
      await prepare(source, { ...settings, examples: 11_000 }, { heldOut: true }),
    ];
    expect(used.picked).toEqual(
      used.picked.map((_, at) => Math.round(used.values[16 * at] * 12_000)),
    );
    const most = await prepare(source, { ...settings, examples: 11_000 });
    expect(new Set([...most.picked, ...rest.picked]).size).toBe(12_000);
    expect(rest.count).toBe(1000);
    expect((await settingsFor(source, settings)).examples).toBe(12_000);
  });
});

test("of more examples than fit in memory, as many are used as do", async () => {
  const [visible, count] = [4, 600_000];
  const tile = { width: 2, height: 2, channels: 1, order: "rows" };
  const values = new Float32Array(visible * count);
  const source = { kind: "examples", visible, count, values, scaling: "unit", tile };
  const { examples } = await settingsFor(source, { ...presetSettings("natural"), hidden: 996 });
  // 2 GB, at four bytes for each of 4 + 996 values.
  expect(examples).toBe(500_000);
});

test("a first-release model still finds the first examples of its file, also when saved again", async () => {
  const { cost } = released.models["digits.npz"];
  for (const model of [pinned("digits.npz"), "again.npz"]) {
    const result = await evaluateWithNotes(DIGITS, "--from", model, "--out", "again.npz");
    expect(result.notes).toContain("the first 500");
    expect(result.cost / cost).toBeCloseTo(1, 5);
  }
});

test("a first-release model that is saved on other data still knows its own", async () => {
  await evaluate("--from", pinned("photographs.npz"), "--out", "elsewhere.npz");
  const own = [input("photo.JPG"), input("microscope-12bit.tif")];
  const { notes } = await evaluateWithNotes(...own, "--from", "elsewhere.npz");
  expect(notes).not.toContain("not the examples");
});

test("a square training matrix reads back the right way round", async () => {
  const { cost } = await evaluate("--examples", "64", "--save-data", "square.npy");
  expect((await evaluate("square.npy")).cost).toBe(cost);
});

test("photographs give the same fresh run in any order", async () => {
  const [one, other] = [input("photo.JPG"), input("microscope-12bit.tif")];
  const costOf = async (...files) => (await evaluate(...files, "--examples", "300")).cost;
  expect(await costOf(one, other)).toBe(await costOf(other, one));
});

describe("a model of the digits whose pixels run column by column", () => {
  const SMALL = ["--preset", "digits", "--hidden", "16", "--examples", "1000"];
  let saved: { cost: number };
  beforeAll(async () => {
    saved = await train(...SMALL, "--max-evaluations", "30", "--out", "rows.npz");
    await python(`import gzip, scipy.io
m = np.load("rows.npz")
turn = np.arange(784).reshape(28, 28).T.ravel()
blocks = [m["W1"][:, turn], m["W2"][turn], m["b1"], m["b2"][turn]]
scipy.io.savemat("tutorial.mat", {"opttheta": np.concatenate([b.ravel("F") for b in blocks])[:, None]})
x = np.frombuffer(gzip.open(${JSON.stringify(DIGITS)}).read()[16:], np.uint8).reshape(-1, 784)[:1000]
np.save("rows.npy", x)
scipy.io.savemat("columns.mat", {"images": x[:, turn].T / 255})`);
  });

  test.each([
    ["the bundled digits", ["--examples", "1000"], true],
    ["digits that run by rows", ["rows.npy"], true],
    ["digits that run as it does", ["columns.mat"], false],
  ])("has its own cost on %s, with the digits' preset", async (_, args, isReordered) => {
    const { cost, settings, notes } = await evaluateWithNotes("--from", "tutorial.mat", ...args);
    expect([settings.preset, notes.includes("reordered")]).toEqual(["digits", isReordered]);
    expect(cost / saved.cost).toBeCloseTo(1, 5);
  });

  test("tells which way round a short matrix is", async () => {
    await python('np.save("short.npy", np.load("rows.npy")[:500])');
    expect(await evaluate("short.npy", "--from", "tutorial.mat")).toMatchObject({ examples: 500 });
  });

  test("is reordered with its ZCA, if it is a saved model", async () => {
    const flags = [...SMALL, "--whitening", "zca", "--decoder", "linear", "--lambda", "0.0001"];
    const own = await train("columns.mat", ...flags, "--max-evaluations", "30", "--out", "zca.npz");
    const { cost } = await evaluate("rows.npy", "--from", "zca.npz");
    expect(cost / own.cost).toBeCloseTo(1, 4);
  });
});

test("files of single classes are all used, also those with fewer rows than columns", async () => {
  await python(`for rows in 10, 11, 40:
    np.save(f"class{rows}.npy", np.random.default_rng(rows).random((rows, 16)))`);
  const [few, more, many] = ["class10.npy", "class11.npy", "class40.npy"];
  expect(await evaluate(few, many)).toMatchObject({ visible: 16, examples: 50 });
  expect(await evaluate(few, more)).toMatchObject({ visible: 16, examples: 21 });
});

describe("a model that normalised its examples", () => {
  const STEPS = ["--max-evaluations", "10", "--hidden", "6"];
  beforeAll(() =>
    python(`x = np.random.default_rng(1).integers(0, 256, (400, 16))
np.save("bytes.npy", x.astype("u1")); np.save("bytes-reversed.npy", x[::-1].astype("u1"))
np.save("unit.npy", x / 255); np.save("unit-reversed.npy", x[::-1] / 255)`),
  );

  test.each([
    ["bytes", "bytes"],
    ["unit", "unit"],
    ["unit", "bytes"],
  ])("of %s does the same with other %s", async (own, other) => {
    const saved = await train(`${own}.npy`, "--scaling", "normalise", ...STEPS, "--out", "n.npz");
    const { cost } = await evaluate(`${other}-reversed.npy`, "--from", "n.npz");
    expect(cost / saved.cost).toBeCloseTo(1, 5);
  });

  test("knows the bytes that it went on with, also when their scaling is named", async () => {
    // It must have steps left to take on the bytes.
    const few = ["--max-evaluations", "3", "--hidden", "6"];
    await train("unit.npy", "--scaling", "normalise", ...few, "--out", "on.npz");
    const saved = await train(
      "bytes-reversed.npy",
      "--from",
      "on.npz",
      ...STEPS,
      "--out",
      "on.npz",
    );
    const { cost } = await evaluate("bytes-reversed.npy", "--from", "on.npz", "--scaling", "bytes");
    expect(cost / saved.cost).toBeCloseTo(1, 5);
  });

  test("knows a sample of its training matrix", async () => {
    const how = ["--scaling", "normalise", "--whitening", "zca", "--decoder", "linear", ...STEPS];
    await train("unit.npy", ...how, "--out", "z.npz", "--save-data", "z.npy");
    const saved = await train(
      "z.npy",
      "--from",
      "z.npz",
      "--examples",
      "100",
      ...STEPS,
      "--out",
      "z.npz",
    );
    expect((await evaluate("z.npy", "--from", "z.npz")).cost / saved.cost).toBeCloseTo(1, 5);
  });
});

test("a θ of natural scenes is not reordered", async () => {
  await train("--examples", "2000", "--out", "scenes.npz");
  await python('np.save("scenes.npy", np.load("scenes.npz")["theta"])');
  const { notes } = await evaluateWithNotes(input("patches.npy"), "--from", "scenes.npy");
  expect(notes).not.toContain("reordered");
});

describe("a folder with a model and what was saved with it", () => {
  let saved: { cost: number };
  beforeAll(async () => {
    mkdirSync(join(folder, "saved"));
    const outputs = ["--out", "saved/model.npz", "--filters", "saved/filters.png"];
    const flags = ["--examples", "300", "--max-evaluations", "40", "--save-data", "examples.npy"];
    saved = await train(input("photo.JPG"), ...flags, ...outputs);
    await evaluate(input("photo.JPG"), "--from", "saved/model.npz", "--out", "saved/model.mat");
    const { run } = await readFiles([onDisk(folder, "saved/model.npz")]);
    writeFileSync(join(folder, "saved/history.csv"), historyCsv(run.history));
    writeFileSync(join(folder, "saved/README.txt"), "My model, from the garden.\n");
    cpSync(input("photo.JPG"), join(folder, "garden.jpg"));
  });

  test.each(["examples.npy", "garden.jpg"])("is restored beside %s", async (data) => {
    const { cost, notes } = await evaluateWithNotes("saved", data);
    expect(notes).not.toContain("not the examples");
    expect(cost / saved.cost).toBeCloseTo(1, 6);
  });

  test("holds a model and no data", async () => {
    const names = ["README.txt", "filters.png", "history.csv", "model.npz"];
    const { data, run, notes } = await readFiles(
      names.map((name) => onDisk(folder, "saved", name)),
    );
    expect([data, run.model.hidden]).toEqual([null, 25]);
    expect(notes.join("\n")).toMatch(/README.*\n.*cost history.*\n.*model's filters/);
  });
});
