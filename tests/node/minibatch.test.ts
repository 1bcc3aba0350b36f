/** Mini-batch training through the library and the command. tests/engine has its mathematics. */

import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { classicTarget } from "../../bench/problems.ts";
import {
  fastCostAndGradient,
  historyCsv,
  loadPresetSource,
  prepare,
  presetSettings,
  settingsFor,
  Training,
} from "../../lib/index.ts";
import { commandIn, startCommand, useFolder } from "../support/command.ts";

const folder = useFolder();
const { train, evaluate, python } = commandIn(folder);

/** Large enough for a second worker to get parts of its batches. */
const SMALL_DIGITS = { ...presetSettings("digits"), hidden: 49, examples: 2000 };

async function begin(settings, options = {}) {
  const data = await prepare(await loadPresetSource(settings.preset), settings);
  const training = await Training.create(data, settings, options);
  onTestFinished(() => training.dispose());
  return { data, training };
}

async function pointsOf(training) {
  const points = [];
  for await (const point of training) points.push(point);
  return points;
}

test("a default run of the digits settles below the classic result within 25 passes", async () => {
  const result = await train("--preset", "digits");
  expect(result).toMatchObject({ stop: "settled", settings: { optimizer: "minibatch" } });
  expect(result.evaluations).toBeLessThanOrEqual(25);
  expect(result.cost).toBeLessThan(classicTarget("digits") / 1.001);
});

test("the number of workers changes a run only by rounding", async () => {
  const ends = [];
  for (const workers of [1, 3]) {
    const { training } = await begin(SMALL_DIGITS, { workers, maxEvaluations: 12 });
    ends.push((await pointsOf(training)).at(-1));
    expect(training.stopReason).toBe("max-evaluations");
  }
  expect(ends[1]).toMatchObject({ evaluations: 12, iteration: ends[0].iteration });
  expect(ends[1].total).toBeCloseTo(ends[0].total, 4);
});

test("interruptions and measurements leave no trace, and a measurement is exact", async () => {
  const options = { workers: 2, maxEvaluations: 8 };
  const expected = await pointsOf((await begin(SMALL_DIGITS, options)).training);
  const { data, training } = await begin(SMALL_DIGITS, options);
  let interruptions = 0;
  for (const point of expected) {
    const pause = new AbortController();
    const interrupted = training.advance(pause.signal);
    pause.abort();
    const early = await interrupted;
    if (!early) interruptions++;
    expect(early ?? (await training.step())).toEqual(point);

    const measured = await training.measure(training.checkpointAt(point));
    const { cost } = await fastCostAndGradient(training.model, data, SMALL_DIGITS);
    expect(measured.point).not.toHaveProperty("estimate");
    expect(measured.point.total).toBeCloseTo(cost.total, 4);
  }
  expect(interruptions).toBeGreaterThan(expected.length / 2);
  expect(historyCsv(expected)).toMatch(/,estimate\n.*,start,true\n[\s\S]*,step,false\n$/);
});

test("the model moves under a slider that never rests, and ends as a fresh run does", async () => {
  const { training } = await begin(SMALL_DIGITS, { workers: 2 });
  const fresh = (await pointsOf(training)).at(-1);
  for (let move = 1; move <= 20; move++) {
    const before = training.model.theta;
    const interrupted = training.advance();
    training.setPenalties({ ...SMALL_DIGITS, rho: 0.1 + move / 100 });
    await interrupted;
    expect(await training.step()).toMatchObject({ event: "change", rho: 0.1 + move / 100 });
    expect(training.model.theta.some((value, at) => value !== before[at])).toBe(move > 1);
  }
  training.setPenalties(SMALL_DIGITS);
  expect((await pointsOf(training)).at(-1).total).toBeLessThan(1.005 * fresh.total);
});

test("a budget that is no whole number is refused", async () => {
  for (const maxEvaluations of [-1, 2.5, Number.NaN]) {
    await expect(begin(SMALL_DIGITS, { maxEvaluations })).rejects.toThrow("a whole number");
  }
});

test("only a large set of one's own gets mini-batches unasked", async () => {
  const natural = presetSettings("natural");
  const [scenes, digits] = await Promise.all(["natural", "digits"].map(loadPresetSource));
  const optimizer = async (source, changes) =>
    (await settingsFor(source, { ...natural, ...changes })).optimizer;
  const photographs = { ...scenes, provenance: { files: [1], choices: {} } };
  expect(await optimizer(digits, {})).toBe("minibatch");
  expect(await optimizer(digits, { hidden: 4 })).toBe("preconditioned");
  expect(await optimizer(digits, { optimizer: "classic" })).toBe("classic");
  expect(await optimizer(scenes, { hidden: 400 })).toBe("preconditioned");
  expect(await optimizer(photographs, { hidden: 400 })).toBe("minibatch");
  expect(await optimizer(photographs, {})).toBe("preconditioned");
});

test("--converge goes on from where a run would settle", async () => {
  const settled = await train("--optimizer", "minibatch");
  const converged = await train("--optimizer", "minibatch", "--converge");
  expect([settled.stop, converged.stop]).toEqual(["settled", "no-progress"]);
  expect(converged.evaluations).toBeGreaterThan(settled.evaluations);
  expect(converged.cost).toBeLessThan(settled.cost);
});

test.skipIf(process.platform === "win32")(
  "Ctrl-C among the mini-batches saves an exact cost, and the run goes on from there",
  async () => {
    const flags = ["--preset", "digits", "--json", "--out", "cut.npz"];
    const { child, output, finished } = startCommand(["train", ...flags], folder);
    while (!output.stderr.includes("≈")) await once(child.stderr, "data");
    child.kill("SIGINT");
    const cut = JSON.parse((await finished).stdout);
    expect(cut.stop).toBe("interrupted");
    expect(cut.evaluations).toBeLessThan(14);
    expect((await evaluate("--from", "cut.npz")).cost).toBeCloseTo(cut.cost, 4);

    const end = await train("--from", "cut.npz", "--max-evaluations", "3", "--out", "on.npz");
    expect(end.evaluations).toBe(3);
    expect(end.cost).toBeLessThan(cut.cost);
    const printed = await python(`
for name in "cut.npz", "on.npz":
    model = np.load(name)
    history = dict(zip(str(model["history_columns"]).split(","), model["history"].T))
    # A run that is cut at its first point is left with no estimate.
    estimates = model["history_estimate"] if "history_estimate" in model else [0]
    print(history["total"][-1], estimates[-1], np.all(np.diff(history["evaluations"]) > 0))
print(model["history_estimate"].sum() > 5)`);
    expect(printed).toBe(`${cut.cost} 0 True\n${end.cost} 0 True\nTrue\n`);
  },
);
