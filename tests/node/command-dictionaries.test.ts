/** The command with top-k and L1, and the measures that it gives for every model. */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/shell.ts";
import {
  commandIn,
  FROM_SOURCE,
  runCommand,
  startCommand,
  startProgram,
  stdoutOf,
  useFolder,
} from "../support/command.ts";
import { READ_SAE } from "../support/sae.ts";

const folder = useFolder();
const { train, evaluate, python } = commandIn(folder);
const run = (...args: string[]) => runCommand(["train", "--json", ...args], folder);
const TOPK = ["vectors.npy", "--sparsity", "topk", "--hidden", "24", "--k", "3"];
const L1 = ["vectors.npy", "--sparsity", "l1", "--hidden", "24", "--l1", "0.2"];

// Far from the origin and from [0, 1], as a model's activations are.
beforeAll(() =>
  python(`random = np.random.default_rng(1)
code = (random.random((1500, 20)) < 0.1) * random.random((1500, 20))
np.save("vectors.npy", (300 * code @ random.normal(size=(20, 15)) - 1000).astype("f4"))`),
);

test("the words are learned, and shown by their strongest words", async () => {
  const { stdout, stderr } = await run("--preset", "words");
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ visible: 128, hidden: 400, stop: "settled", heldOut: null });
  expect(result.unexplained).toBeLessThan(0.465);
  expect(result.dead).toBeLessThanOrEqual(4);
  expect(stderr).toContain(`Unexplained: ${(100 * result.unexplained).toFixed(1)}%.`);
  expect(stderr).not.toMatch(/collapsed|minimum|may suit/);

  const words = readFileSync(join(ROOT, "data/words/words.txt"), "utf8").split("\n");
  const listed = [...stderr.matchAll(/^Unit \d+: (.*)$/gm)].flatMap((line) => line[1].split(", "));
  expect(listed.filter((word) => words.includes(word))).toHaveLength(30);
});

test.each(["topk", "l1"])("%s finds the planted directions", async (sparsity) => {
  const { stdout, stderr } = await run("--preset", "planted", "--sparsity", sparsity);
  const { found, directions, examples, heldOut } = JSON.parse(stdout);
  expect([directions, examples]).toEqual([128, 20_000]);
  expect(found).toBeGreaterThanOrEqual(127);
  expect(heldOut).toBeLessThan(0.15);
  expect(stderr).toContain(`Found ${found} of the 128 planted directions.`);
});

test("a preset's settings on other data count no planted directions", async () => {
  expect(await evaluate("vectors.npy", "--preset", "planted")).not.toHaveProperty("found");
});

test.each([[TOPK], [L1]])(
  "the measures of %j are NumPy's, from the export and the raw file",
  async (flags) => {
    const outputs = ["--export-sae", "deep/sae", "--save-data", "x.npy"];
    const { stdout, stderr } = await run(...flags, "--examples", "1000", ...outputs);
    expect(stderr).toContain("used as they are");
    const printed = await python(`${READ_SAE}x, used = np.load("vectors.npy"), np.load("x.npy").T
code, rebuilt = rebuild("deep/sae", "sae_weights.safetensors", used)
rest = x
for row in used: rest = np.delete(rest, np.flatnonzero((rest == row).all(axis=1))[0], axis=0)
W = dict(tensors("deep/sae/sae_weights.safetensors"))["W_dec"]
print(json.dumps({
    "unexplained": unexplained(used, rebuilt),
    "heldOut": unexplained(rest, rebuild("deep/sae", "sae_weights.safetensors", rest)[1]),
    "active": (code > 0).sum(axis=1).mean(),
    "dead": int((~code.any(axis=0)).sum()),
    "twins": int((np.tril(W @ W.T, -1) > 0.95).any(axis=1).sum()),
}))`);
    const [ours, theirs] = [JSON.parse(stdout), JSON.parse(printed)];
    expect(ours.unexplained).toBeLessThan(0.3);
    expect(ours).toMatchObject({
      ...theirs,
      unexplained: expect.closeTo(theirs.unexplained, 4),
      heldOut: expect.closeTo(theirs.heldOut, 4),
      active: expect.closeTo(theirs.active, 1),
    });
  },
);

test("a KL model has the measures too", async () => {
  const result = await train("--examples", "2000", "--out", "kl.npz", "--save-data", "x.npy");
  const printed = await python(`m, x = np.load("kl.npz"), np.load("x.npy").astype(float)
f = lambda z: 1 / (1 + np.exp(-z))
a2 = f(m["W1"] @ x + m["b1"][:, None])
error = f(m["W2"] @ a2 + m["b2"][:, None]) - x
print(np.mean(error**2) / x.var(axis=1).mean(), (a2 > a2.max(axis=1, keepdims=True) / 10).sum(axis=0).mean())`);
  const [unexplained, active] = printed.split(" ").map(Number);
  expect(result.unexplained).toBeCloseTo(unexplained, 4);
  expect(result.active).toBeCloseTo(active, 2);
  expect(result.heldOut).toBeGreaterThan(unexplained);
  expect(result.heldOut).toBeLessThan(0.9);
});

test.each([
  [["--lambda", "0.01"], "--lambda 0.0001"],
  [
    ["--preset", "words", "--sparsity", "l1", "--l1", "2", "--examples", "500", "--hidden", "20"],
    "--l1 0.3",
  ],
])("%j explains nothing, says so and names a way out", async (flags, way) => {
  const { status, stderr } = await run(...flags);
  expect(status).toBe(0);
  expect(stderr).toContain("the model explains nothing");
  expect(stderr).toContain(`Try ${way}.`);
  expect(stderr).not.toMatch(/Converged|Settled/);
});

describe("a saved top-k model", () => {
  let saved: Record<string, number>;
  beforeAll(async () => {
    saved = await train(...TOPK, "--out", "topk.mat");
  });

  test("evaluates as it ended, and can be exported later", async () => {
    const again = await evaluate("vectors.npy", "--from", "topk.mat", "--export-sae", "later");
    expect(again.settings).toMatchObject({ sparsity: "topk", k: 3, hidden: 24 });
    expect(again.cost).toBeCloseTo(saved.cost, 6);
    expect(readdirSync(join(folder, "later"))).toHaveLength(3);
  });

  test("goes on with another k", async () => {
    const sparser = await train("vectors.npy", "--from", "topk.mat", "--k", "1");
    expect(sparser.active).toBeLessThanOrEqual(1);
    expect(sparser.unexplained).toBeGreaterThan(saved.unexplained);
  });

  test.each([
    [["--k", "3"], "--k is for --sparsity topk, but this run has kl. Set --sparsity"],
    [["--preset", "words", "--beta", "3"], "--beta is for --sparsity kl, but this run has topk"],
    [
      ["--from", "topk.mat", "--l1", "0.1"],
      "--l1 is for --sparsity l1, but the model in topk.mat has topk",
    ],
    [
      ["--from", "topk.mat", "--sparsity", "l1"],
      "--sparsity l1 does not fit the model, which has topk",
    ],
    [["--export-sae", "sae"], "--export-sae is for --sparsity topk or l1, but this run has kl"],
    [[...TOPK, "--export-sae", "topk.mat/sae"], "Cannot write topk.mat/sae: not a directory"],
    [[...TOPK, "--export-sae", "m.npz", "--out", "m.npz"], "this run writes a file of that name"],
    [[...TOPK, "--export-sae", ""], "needs the name of a folder"],
  ])("%j is refused in one line, before any training", async (args, message) => {
    const before = readdirSync(folder);
    const { status, stdout, stderr } = await run(...args);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(message);
    expect(readdirSync(folder)).toEqual(before);
  });
});

test("an export replaces an earlier one whole, and leaves other files alone", async () => {
  await evaluate(...TOPK, "--export-sae", "twice");
  writeFileSync(join(folder, "twice/notes.txt"), "mine");
  await evaluate(...L1, "--export-sae", "twice");
  const left = readdirSync(join(folder, "twice")).sort();
  expect(left).toEqual(["cfg.json", "notes.txt", "sae_weights.safetensors"]);
});

test.each(["cfg.json", "sae.safetensors"])(
  "another program's %s is not overwritten",
  async (name) => {
    const theirs = join(folder, `with-${name}`);
    mkdirSync(theirs);
    writeFileSync(join(theirs, name), '{"metadata": {}}');
    const { status, stderr } = await run(...L1, "--export-sae", theirs);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^error: .*another program made it.*\n$/);
    expect(readdirSync(theirs)).toEqual([name]);
    expect(readFileSync(join(theirs, name), "utf8")).toBe('{"metadata": {}}');
  },
);

test("a model that memory cannot hold is refused", async () => {
  await python(
    'np.save("wide.npy", np.random.default_rng(1).normal(size=(4096, 4100)).astype("f2"))',
  );
  const { status, stderr } = await run("wide.npy", "--sparsity", "topk", "--hidden", "8192");
  expect(status).toBe(1);
  expect(stderr).toMatch(/error: .* fit in memory: use fewer hidden units\.\n$/);
});

test("two threads arrive where one does", async () => {
  const flags = ["--preset", "planted", "--examples", "40000", "--max-evaluations", "4"];
  const [one, two] = [
    await train(...flags, "--workers", "1"),
    await train(...flags, "--workers", "2"),
  ];
  expect(two.workers).toBe(2);
  expect(two.cost).toBeCloseTo(one.cost, 2);
});

test("Ctrl-C saves and exports a dictionary with its exact cost", async () => {
  const flags = ["--preset", "words", "--hidden", "2000", "--converge", "--json"];
  const outputs = ["--out", "partial.npz", "--export-sae", "partial"];
  const { child, output, finished } = startCommand(["train", ...flags, ...outputs], folder);
  await expect.poll(() => output.stderr, { timeout: 120_000 }).toContain("Evaluation");
  child.kill("SIGINT");
  const { status, stdout } = await finished;
  const result = JSON.parse(stdout);
  expect([status, result.stop]).toEqual([130, "interrupted"]);
  expect((await evaluate("--from", "partial.npz")).cost).toBeCloseTo(result.cost, 6);
  expect(readdirSync(join(folder, "partial"))).toHaveLength(3);
});

test("the manual's program runs", async () => {
  const manual = readFileSync(join(ROOT, "docs/command-and-api.md"), "utf8");
  const [, program] = manual.match(/### Top-k and L1.*?```js\n(.*?)```/s);
  const library = new URL("../../lib/index.ts", import.meta.url).href;
  writeFileSync(join(folder, "words.mjs"), program.replace("sparse-autoencoder", library));
  const loader = FROM_SOURCE.slice(0, -1);
  const printed = await stdoutOf(startProgram(process.execPath, [...loader, "words.mjs"], folder));
  expect(printed).toMatch(/^0\.3\d+ (\S+,){4}\S+\ncfg\.json,.*safetensors\n$/);
});
