/** Mini-batches: how soon they reach the classic result, where they end, and how they follow a slider. */

import { minIndex, range } from "d3-array";
import { penaltiesOf, presetSettings } from "../../lib/settings.ts";
import type { WorkerClient } from "../../lib/worker/client.ts";
import { affordableWorkers, MOST_EVALUATIONS, planCells } from "../../www/views/map/plan.ts";
import { excess, type Figure, interleavedMedians, median } from "../figures.ts";
import { classicTarget, exercise, type Problem, STARTS, TOLERANCE } from "../problems.ts";
import type { Ours } from "../workers/ours.ts";
import type { Adam } from "../workers/tensorflow-adam.ts";
import { PATIENCE, type Run, reached } from "./convergence.ts";
import { ours, THREAD_COUNTS, tensorflow } from "./entrants.ts";

/** The schedule was tuned on other seeds. */
const SEEDS = [101, 102, 103, 104, 105];
/** The best rates and batches of the search in docs/performance.md, and the first passes to try. */
const NATURAL_ADAM: Adam = { passes: 30, batch: 2000, rate: 0.3 };
const DIGITS_ADAM: Adam = { passes: 50, batch: 2000, rate: 0.08 };
const MOST_ADAM_PASSES = 80;
const UNLIMITED = { evaluations: Infinity };

type Own = WorkerClient<Ours>;

const typical = (runs: Run[], key: keyof Run) => median(runs.map((run) => run[key]));

export async function naturalMinibatch(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const starts = await Promise.all(STARTS.map((start) => exercise(start)));
  await own.call.train(starts[0], "minibatch", UNLIMITED);
  const runs: Run[] = [];
  for (const start of STARTS)
    runs.push(await withLeastBudget(own, starts[start], classicTarget(start)));
  own.stop();
  return [
    { name: "passes", value: typical(runs, "evaluations"), unit: "", target: { atMost: 8 } },
    { name: "time", value: typical(runs, "ms"), unit: "ms" },
    ...(await againstAdam(runs, starts, STARTS.map(classicTarget), NATURAL_ADAM, 15)),
  ];
}

export async function digits(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const goal = { cost: classicTarget("digits"), evaluations: PATIENCE };
  const starts = await Promise.all(SEEDS.map((seed) => own.call.preset("digits", { seed })));
  const [runs, lbfgs, defaults]: Run[][] = [[], [], []];
  for (const problem of starts) {
    runs.push(await withLeastBudget(own, problem, goal.cost));
    lbfgs.push(reached(await own.call.train(problem, "preconditioned", goal), goal.cost));
    defaults.push(await own.call.train(problem, "minibatch", UNLIMITED));
  }
  const [one, two] = await interleavedMedians(
    3,
    [1, 2].map(
      (workers) => async () =>
        (await own.call.train(starts[0], "minibatch", { evaluations: 14 }, workers)).ms,
    ),
  );
  own.stop();
  const most = (key: keyof Run) => Math.max(...defaults.map((run) => run[key]));
  const gain = typical(lbfgs, "ms") / typical(runs, "ms");
  return [
    { name: "passes", value: typical(runs, "evaluations"), unit: "", target: { atMost: 5 } },
    { name: "time", value: typical(runs, "ms"), unit: "ms" },
    {
      name: "preconditioned L-BFGS: passes",
      value: typical(lbfgs, "evaluations"),
      unit: "",
      target: { atMost: 100 },
    },
    { name: "preconditioned L-BFGS: time", value: typical(lbfgs, "ms"), unit: "ms" },
    { name: "time against that", value: gain, unit: "×", target: { atLeast: 6 } },
    ...(await againstAdam(runs, starts.slice(0, 1), [goal.cost], DIGITS_ADAM, 4)),
    {
      name: "a default run: most passes",
      value: most("evaluations"),
      unit: "",
      target: { atMost: 25 },
    },
    { name: "a default run: time", value: typical(defaults, "ms"), unit: "ms" },
    {
      ...excess(
        "a default run: highest cost over the classic result",
        most("cost"),
        goal.cost / TOLERANCE,
      ),
      target: { atMost: 0 },
    },
    { name: "14 passes, two workers against one", value: one / two, unit: "×" },
  ];
}

/** The new minimum is where a run from the old one has converged, or is after 100 passes. */
export async function digitSliders(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const start = await own.call.preset("digits", { seed: SEEDS[0] });
  const trained = { ...start, theta: (await own.call.train(start, "minibatch", UNLIMITED)).theta };
  const moves = [
    { lambda: 1e-3 },
    { lambda: 1e-2 },
    { rho: 0.05 },
    { rho: 0.2 },
    { beta: 1 },
    { beta: 10 },
  ];
  const figures: Figure[] = [];
  for (const move of moves) {
    const penalties = { ...start.penalties, ...move };
    const soon = await own.call.afterMove(trained, penalties, 3);
    const { theta } = await own.call.train({ ...trained, penalties }, "minibatch", {
      evaluations: 15,
    });
    const end = await own.call.train({ ...start, penalties, theta }, "preconditioned", {
      evaluations: 85,
    });
    figures.push({
      ...excess(Object.entries(move).flat().join(" to "), soon, end.cost),
      target: { atMost: 1 },
    });
  }
  own.stop();
  return figures;
}

export async function colour(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const problem = await own.call.preset("colour", { seed: SEEDS[0] });
  const minibatch = await own.call.train(problem, "minibatch", UNLIMITED);
  const lbfgs = await own.call.train(problem, "preconditioned", UNLIMITED);
  own.stop();
  return [
    { name: "mini-batches: passes", value: minibatch.evaluations, unit: "" },
    { name: "preconditioned L-BFGS: passes", value: lbfgs.evaluations, unit: "" },
    { name: "time against that", value: lbfgs.ms / minibatch.ms, unit: "×" },
    { ...excess("end cost over that", minibatch.cost, lbfgs.cost), target: { atMost: 0.5 } },
  ];
}

/** In milliseconds, with a thread for each core as the map has. */
export async function digitMapUnderLbfgs(): Promise<number> {
  const waiting = planCells("lambda", "rho", presetSettings("digits"));
  const count = affordableWorkers(
    waiting,
    { visible: 784, count: 10_000 },
    navigator.hardwareConcurrency,
  );
  const start = performance.now();
  const work = async () => {
    const own = await ours("relaxed");
    const problem = await own.call.preset("digits");
    for (let cell = waiting.shift(); cell; cell = waiting.shift()) {
      const penalties = penaltiesOf(cell.settings);
      await own.call.train(
        { ...problem, penalties },
        "preconditioned",
        { evaluations: MOST_EVALUATIONS },
        1,
      );
    }
    own.stop();
  };
  await Promise.all(range(count).map(work));
  return performance.now() - start;
}

/** The run with the smallest budget whose exact last cost is at most `target`. */
async function withLeastBudget(own: Own, problem: Problem, target: number): Promise<Run> {
  for (const evaluations of range(4, 30)) {
    const run = await own.call.train(problem, "minibatch", { evaluations });
    if (run.cost <= target) return run;
  }
  return { cost: Infinity, evaluations: Infinity, ms: Infinity };
}

/** The peer gets its best thread count, and like ours the fewest passes that reach each target. */
async function againstAdam(
  runs: Run[],
  starts: Problem[],
  targets: number[],
  adam: Adam,
  atLeast: number,
): Promise<Figure[]> {
  const peers = await Promise.all(THREAD_COUNTS.map((threads) => tensorflow("byHand", threads)));
  const trial = { ...adam, passes: adam.passes / 10 };
  const timers = peers.map(
    ({ call }) =>
      async () =>
        (await call.trainWithAdam(starts[0], trial)).ms,
  );
  const { call } = peers[minIndex(await interleavedMedians(3, timers))];
  const peerRuns: Run[] = [];
  for (const [index, problem] of starts.entries()) {
    let run = await call.trainWithAdam(problem, adam);
    // One that is still short of the result after the most passes is credited with it.
    while (run.cost > targets[index] && run.evaluations < MOST_ADAM_PASSES) {
      run = await call.trainWithAdam(problem, { ...adam, passes: run.evaluations + 10 });
    }
    peerRuns.push(run);
  }
  for (const peer of peers) peer.stop();
  const ms = typical(peerRuns, "ms");
  return [
    { name: "TensorFlow.js under Adam: passes", value: typical(peerRuns, "evaluations"), unit: "" },
    { name: "TensorFlow.js under Adam: time", value: ms, unit: "ms" },
    { name: "time against that", value: ms / typical(runs, "ms"), unit: "×", target: { atLeast } },
  ];
}
