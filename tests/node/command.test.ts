import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SETTINGS } from "../../lib/settings.ts";
import { ROOT } from "../../scripts/shell.ts";
import { commandIn, runCommand, startCommand, stdoutOf, useFolder } from "../support/command.ts";
import { input } from "../support/page.ts";

const folder = useFolder();
const { train, evaluate, python } = commandIn(folder);
const reference = (name: string) => join(ROOT, "tests/fixtures/reference", name);

describe("the default run", () => {
  const outputs = ["--out", "model.npz", "--filters", "filters.png", "--save-data", "x.npy"];
  let result: Record<string, number>;
  beforeAll(async () => {
    result = await train(...outputs);
  });

  test("converges on edges", () => {
    expect(result).toMatchObject({ visible: 64, hidden: 25, examples: 10_000, collapsed: 0 });
    expect(result.cost).toBeGreaterThan(0.4);
    expect(result.cost).toBeLessThan(0.44);
    expect(result.evaluations).toBeGreaterThan(result.iterations);
    expect(readFileSync(join(folder, "filters.png"), "latin1").slice(1, 4)).toBe("PNG");
  });

  test("saves a model and data from which NumPy computes the same cost", async () => {
    const cost = await python(`
m, x = np.load("model.npz"), np.load("x.npy").astype(float)
assert x.shape == (64, 10000)
f = lambda z: 1 / (1 + np.exp(-z))
a2 = f(m["W1"] @ x + m["b1"].reshape(-1, 1))
a3 = f(m["W2"] @ a2 + m["b2"].reshape(-1, 1))
q = a2.mean(axis=1)
kl = np.sum(0.01 * np.log(0.01 / q) + 0.99 * np.log(0.99 / (1 - q)))
print(np.sum((a3 - x) ** 2) / 20000 + 0.5e-4 * (np.sum(m["W1"] ** 2) + np.sum(m["W2"] ** 2)) + 3 * kl)`);
    expect(result.cost).toBeCloseTo(Number(cost), 5);
  });

  test.each([[[]], [["x.npy"]]])("evaluates to the same cost again, on %j", async (paths) => {
    const again = await evaluate("--from", "model.npz", ...paths);
    expect(again).toMatchObject({ iterations: 0, evaluations: 0 });
    expect(again.cost).toBeCloseTo(result.cost, 6);
  });

  test("collapses under heavy decay, and recovers when that is lifted", async () => {
    const { stderr } = await runCommand(
      ["train", "--from", "model.npz", "--lambda", "0.01", "--out", "flat.mat"],
      folder,
    );
    expect(stderr).toMatch(/25 of 25 units have collapsed: .* Try --lambda 0\.0001\./);
    expect((await train("--from", "flat.mat", "--lambda", "0.0001")).cost).toBeLessThan(0.44);
  });

  test("refuses a size that the model does not have", async () => {
    const { status, stderr } = await runCommand(
      ["train", "--from", "model.npz", "--hidden", "9"],
      folder,
    );
    expect(status).toBe(1);
    expect(stderr).toContain("--hidden 9 does not fit the model, which has 25");
  });
});

test("reaches the classic result from a bare θ", async () => {
  await python(`np.save("start.npy", np.load(${JSON.stringify(reference("starts.npy"))})[0])`);
  const classic = JSON.parse(readFileSync(reference("training.json"), "utf8")).patches[0].cost;
  const { cost } = await train(reference("patches.npy"), "--from", "start.npy");
  expect(cost).toBeLessThan(classic * 1.001);
});

test("flags override a preset, and a seed repeats its run", async () => {
  const flags = [
    "--preset",
    "colour",
    "--hidden",
    "6",
    "--examples",
    "300",
    "--max-evaluations",
    "9",
  ];
  const [first, second] = [await train(...flags), await train(...flags)];
  expect(first).toMatchObject({ visible: 192, hidden: 6, examples: 300, evaluations: 9 });
  expect(first.settings).toMatchObject({ beta: 5, decoder: "linear" });
  expect(second).toEqual(first);
  expect((await train(...flags, "--seed", "2")).cost).not.toBe(first.cost);
});

test("two threads compute what one does", async () => {
  const flags = ["--preset", "digits", "--examples", "500", "--hidden", "10"];
  const [one, two] = [
    await evaluate(...flags, "--workers", "1"),
    await evaluate(...flags, "--workers", "2"),
  ];
  expect(two).toMatchObject({ visible: 784, workers: 2 });
  expect(two.cost / one.cost).toBeCloseTo(1, 5);
});

test("a model gives the same cost on bytes and on the same digits in [0, 1]", async () => {
  const saved = await train(
    input("digits-uint8.npy"),
    "--max-evaluations",
    "5",
    "--out",
    "digits.npz",
  );
  const { cost } = await evaluate(input("digits-unit.npy"), "--from", "digits.npz");
  expect(cost / saved.cost).toBeCloseTo(1, 5);
});

test("reads a folder, and names what it passes over in plain text", async () => {
  mkdirSync(join(folder, "photos/holiday"), { recursive: true });
  cpSync(input("photo.JPG"), join(folder, "photos/holiday/photo.JPG"));
  cpSync(input("flat-grey.png"), join(folder, "photos/grey\x1b[2J.png"));
  symlinkSync("gone.jpg", join(folder, "photos/link.jpg"));
  const { status, stdout, stderr } = await runCommand(
    ["train", "photos", "--max-evaluations", "0"],
    folder,
  );
  expect(status).toBe(0);
  expect(stderr).toContain("grey\\u001b[2J.png");
  expect(stderr).toMatch(/Passed over photos.link.jpg: .*no such file/);
  expect(Number(stdout)).toBe((await evaluate(input("photo.JPG"))).cost);
});

test("says when it uses only some of the examples", async () => {
  const flags = ["train", input("patches.npy"), "--max-evaluations", "0", "--examples"];
  expect((await runCommand([...flags, "60"])).stderr).toContain("a random 60 of 100 examples");
  expect((await runCommand([...flags, "100"])).stderr).not.toContain("--examples sets");
});

test("suggests the preset that suits the user's examples, unless one was chosen", async () => {
  const flags = ["train", input("digits-uint8.npy"), "--max-evaluations", "0"];
  expect((await runCommand(flags)).stderr).toContain("--preset digits may suit");
  expect((await runCommand([...flags, "--preset", "natural"])).stderr).not.toContain("may suit");
});

test("Ctrl-C saves the run so far", async () => {
  const flags = ["--optimizer", "descent", "--out", "partial.npz", "--json"];
  const { child, output, finished } = startCommand(["train", ...flags], folder);
  await expect
    .poll(() => output.stderr.match(/Evaluation/g)?.length, { timeout: 120_000 })
    .toBeGreaterThan(1);
  child.kill("SIGINT");
  const { status, stdout } = await finished;
  const result = JSON.parse(stdout);
  expect([status, result.stop]).toEqual([130, "interrupted"]);
  expect(result.iterations).toBeGreaterThan(0);
  expect((await evaluate("--from", "partial.npz")).cost).toBeCloseTo(result.cost, 6);
});

test.each([
  [["--rho", "1"], "rho must be a number from 0.001 to 0.5"],
  [["--max-evaluations", "-1"], "whole number"],
  [["--lamda", "1"], "Did you mean --lambda?"],
  [["--filters", "filters.jpg"], "must end in .png"],
  [["--filters", "nowhere/filters.png"], "Cannot write nowhere/filters.png: no such file"],
  [["missing.npy"], "Cannot read missing.npy: no such file"],
  [[input("patches-nan.npy")], "NaN"],
  [["--from", input("patches.npy")], "neither a model nor a θ"],
  [["kept.npz"], "this run reads it as data"],
])("%j fails in one line and damages nothing", async (args, message) => {
  writeFileSync(join(folder, "kept.npz"), "earlier work");
  const before = readdirSync(folder);
  const { status, stdout, stderr } = await runCommand(
    ["train", "--out", "kept.npz", ...args],
    folder,
  );
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
  expect(readFileSync(join(folder, "kept.npz"), "utf8")).toBe("earlier work");
  expect(readdirSync(folder)).toEqual(before);
});

test("an output that fails at the end does not cost the model", async () => {
  mkdirSync(join(folder, "pictures"));
  const flags = ["--optimizer", "descent", "--out", "new.npz", "--filters", "pictures/f.png"];
  const { child, output, finished } = startCommand(["train", ...flags], folder);
  await expect.poll(() => output.stderr, { timeout: 120_000 }).toContain("Evaluation");
  rmSync(join(folder, "pictures"), { recursive: true });
  child.kill("SIGINT");
  const { status, stderr } = await finished;
  expect(status).toBe(1);
  expect(stderr).toContain("Cannot write pictures/f.png");
  expect((await evaluate("--from", "new.npz")).hidden).toBe(25);
});

test("has a flag for every setting", async () => {
  const help = await stdoutOf(startCommand(["train", "--help"]));
  for (const { name } of SETTINGS) expect(help).toContain(`--${name} `);
});

test("suggests the command that was mistyped", async () => {
  const { status, stderr } = await runCommand(["trian"]);
  expect([status, stderr]).toEqual([1, "error: unknown command 'trian' (Did you mean train?)\n"]);
});
