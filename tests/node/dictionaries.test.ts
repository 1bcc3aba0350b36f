/** Top-k and L1 through the library: a run that is changed, interrupted and taken up again. */

import { afterEach, expect, test, vi } from "vitest";
import { runTraining } from "../../cli/train-loop.ts";
import {
  costAndGradient,
  heldOutUnexplained,
  historyCsv,
  measures,
  planted,
  prepare,
  presetSettings,
  resume,
  Training,
} from "../../lib/index.ts";

const SETTINGS = { ...presetSettings("planted"), hidden: 32, examples: 3000 };
const { source } = await planted(5, { visible: 16, directions: 24, count: 4000 });

async function trained(from = source, changes = {}) {
  const settings = { ...SETTINGS, ...changes };
  const data = await prepare(from, settings);
  const training = await Training.create(data, settings);
  const history = [];
  for await (const point of training) history.push(point);
  return { training, data, run: { ...data, model: training.model, settings, history } };
}

afterEach(() => vi.restoreAllMocks());

test("k acts on the running model and is in the curve's CSV, while λ changes nothing", async () => {
  const { training, run } = await trained();
  training.setPenalties({ lambda: 0.01 });
  expect(training.stopReason).toBe("settled");
  training.setPenalties({ k: 1 });
  const change = await training.step();
  expect(change).toMatchObject({ event: "change", k: 1 });
  expect(training.model.k).toBe(1);
  const lines = historyCsv([...run.history, change])
    .trim()
    .split("\n");
  expect([0, 1, -1].map((row) => lines.at(row).split(",").at(-1))).toEqual(["k", "4", "1"]);
  training.dispose();
});

test("a point that the model has left is measured anew", async () => {
  const { training, data } = await trained();
  const end = training.point;
  training.goOn();
  await training.step();
  const { model, point } = await training.measure(training.checkpointAt(end));
  expect(point.total).toBeCloseTo((await costAndGradient(model, data, SETTINGS)).cost.total, 5);
  expect(point.total).toBeGreaterThan(end.total);
  training.dispose();
});

test("the command, stopped while batches stir a trained model, keeps that model", async () => {
  const { training, data, run } = await trained();
  training.dispose();
  const stop = new AbortController();
  const { advance } = Training.prototype;
  vi.spyOn(Training.prototype, "advance").mockImplementation(function () {
    return advance.call(this).finally(() => stop.abort());
  });
  const plan = { dataset: data, settings: SETTINGS, theta: run.model.theta, history: run.history };
  const outcome = await runTraining(plan, { signal: stop.signal });
  expect(outcome).toMatchObject({ stop: "interrupted", iterations: 0, history: run.history });
  expect(outcome.point.total).toBeCloseTo(run.history.at(-1).total, 6);
});

test("a further round that the budget cuts short has not converged", async () => {
  const { training, data, run } = await trained();
  training.dispose();
  const maxEvaluations = run.history.at(-1).evaluations + 3;
  const limits = { converge: true, maxEvaluations, signal: new AbortController().signal };
  const outcome = await runTraining({ dataset: data, settings: SETTINGS, history: [] }, limits);
  expect(outcome.stop).toBe("max-evaluations");
});

test("centred vectors are not taken for whitened ones", async () => {
  const values = source.values.map((x) => 9 * x);
  // Each example is followed by its opposite, so that every mean is near 0.
  for (let at = 0; at < values.length; at += 32) {
    values.set(
      values.subarray(at, at + 16).map((x) => -x),
      at + 16,
    );
  }
  const centred = { ...source, values };
  const { training, data, run } = await trained(centred, { whitening: "zca" });
  training.dispose();
  const { unexplained } = await measures(run.model, data);
  const heldOut = await heldOutUnexplained(run.model, centred, run.settings, data);
  expect(Math.abs(heldOut - unexplained)).toBeLessThan(0.05);
  expect((await resume(run, centred)).isOwnData).toBe(true);
});

test("counts keep their scale when other ones happen to pass for bytes", async () => {
  const read = (scaling: string, file: number) => ({
    ...source,
    values: source.values.map((x) => Math.round(100 + 20 * x + file)),
    scaling,
    provenance: { files: [file], choices: { scaling } },
  });
  const { training, run } = await trained(read("normalise", 1));
  training.dispose();
  expect((await resume(run, read("bytes", 2))).data.preparation.divisor).toBe(1);
});

test("values beyond single precision are refused", async () => {
  const huge = { ...source, values: source.values.map((x) => x * 1e25) };
  await expect(Training.create(huge, SETTINGS)).rejects.toThrow(/scale them first/);
});
