/** How soon training reaches the classic result, and whether it keeps up at other settings. */

import { type Figure, median } from "../figures.ts";
import { classicTarget, exercise, STARTS } from "../problems.ts";
import { ours, THREAD_COUNTS, tensorflow } from "./entrants.ts";

const PATIENCE = 1500;

interface Run {
  cost: number;
  evaluations: number;
  ms: number;
}

export async function classicResult(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const peers = await Promise.all(THREAD_COUNTS.map((threads) => tensorflow("byHand", threads)));
  const [ownRuns, plainRuns]: Run[][] = [[], []];
  const peerRuns = peers.map((): Run[] => []);
  for (const start of STARTS) {
    const problem = await exercise(start);
    const goal = { cost: classicTarget(start), evaluations: PATIENCE };
    ownRuns.push(reached(await own.call.train(problem, "preconditioned", goal), goal.cost));
    plainRuns.push(reached(await own.call.train(problem, "classic", goal), goal.cost));
    // A peer that stalls in f32 is credited with the result all the same.
    for (const [i, peer] of peers.entries()) peerRuns[i].push(await peer.call.train(problem, goal));
  }
  for (const entrant of [own, ...peers]) entrant.stop();

  const typical = (runs: Run[], key: keyof Run) => median(runs.map((run) => run[key]));
  const [peer] = peerRuns.sort((a, b) => typical(a, "ms") - typical(b, "ms"));
  return [
    {
      name: "ours, preconditioned",
      value: typical(ownRuns, "evaluations"),
      unit: "evaluations",
      target: { atMost: 100 },
    },
    { name: "ours, plain L-BFGS", value: typical(plainRuns, "evaluations"), unit: "evaluations" },
    {
      name: "TensorFlow.js by hand, plain L-BFGS",
      value: typical(peer, "evaluations"),
      unit: "evaluations",
    },
    { name: "time: ours, preconditioned", value: typical(ownRuns, "ms"), unit: "ms" },
    { name: "time: ours, plain L-BFGS", value: typical(plainRuns, "ms"), unit: "ms" },
    { name: "time: TensorFlow.js by hand, plain L-BFGS", value: typical(peer, "ms"), unit: "ms" },
    {
      name: "time against TensorFlow.js by hand",
      value: typical(peer, "ms") / typical(ownRuns, "ms"),
      unit: "×",
      target: { atLeast: 15 },
    },
  ];
}

export async function digits(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const goal = { cost: classicTarget("digits"), evaluations: PATIENCE };
  const run = reached(
    await own.call.train(await own.call.preset("digits"), "preconditioned", goal),
    goal.cost,
  );
  own.stop();
  return [
    {
      name: "to the classic result",
      value: run.evaluations,
      unit: "evaluations",
      target: { atMost: 100 },
    },
    { name: "time", value: run.ms, unit: "ms" },
  ];
}

export async function grid(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const base = await exercise();
  const excesses: Figure[] = [];
  for (const lambda of [0, 1e-5, 1e-4, 1e-3]) {
    for (const rho of [0.001, 0.01, 0.1, 0.5]) {
      for (const beta of [0, 3, 30]) {
        const problem = { ...base, penalties: { lambda, beta, rho } };
        const plain = await own.call.train(problem, "classic", { evaluations: 400 });
        const fast = await own.call.train(problem, "preconditioned", { evaluations: 200 });
        const name = `λ = ${lambda}, ρ = ${rho}, β = ${beta}`;
        excesses.push({ name, value: 100 * (fast.cost / plain.cost - 1), unit: "%" });
      }
    }
  }
  own.stop();
  const [worst] = excesses.sort((a, b) => b.value - a.value);
  return [
    { ...worst, name: `largest excess, at ${worst.name}`, target: { atMost: 0.5 } },
    { name: "median excess", value: median(excesses.map(({ value }) => value)), unit: "%" },
  ];
}

function reached(run: Run, target: number): Run {
  if (run.cost > target) throw new Error(`A run ended at ${run.cost}, short of ${target}.`);
  return run;
}
