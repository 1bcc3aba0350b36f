/** How soon training reaches the classic result, and whether it keeps up at other settings. */

import { cross } from "d3-array";
import type { Optimizer } from "../../lib/types.ts";
import { excess, type Figure, median } from "../figures.ts";
import { classicTarget, exercise, STARTS, TOLERANCE } from "../problems.ts";
import { ours, THREAD_COUNTS, tensorflow } from "./entrants.ts";

export const PATIENCE = 1500;
/** SciPy's 400 iterations take about this many. */
const CLASSIC_EVALUATIONS = 412;
const WARM_UP = 30;

export interface Run {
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

export async function grid(): Promise<Figure[]> {
  const own = await ours("relaxed");
  const base = await exercise();
  const [preconditioned, minibatch]: Figure[][] = [[], []];
  for (const [lambda, rho, beta] of cross(
    [0, 1e-5, 1e-4, 1e-3],
    [0.001, 0.01, 0.1, 0.5],
    [0, 3, 30],
  )) {
    const problem = { ...base, penalties: { lambda, beta, rho } };
    const cost = async (optimizer: Optimizer, evaluations: number) =>
      (await own.call.train(problem, optimizer, { evaluations })).cost;
    const name = `λ = ${lambda}, ρ = ${rho}, β = ${beta}`;
    preconditioned.push(
      excess(name, await cost("preconditioned", 200), await cost("classic", 400)),
    );
    minibatch.push(
      excess(name, await cost("minibatch", Infinity), await cost("preconditioned", Infinity)),
    );
  }
  own.stop();
  return [
    ...worstAndMedian("200 preconditioned over 400 plain", preconditioned),
    ...worstAndMedian("end of mini-batches over preconditioned", minibatch),
  ];
}

function worstAndMedian(title: string, excesses: Figure[]): Figure[] {
  const [worst] = excesses.sort((a, b) => b.value - a.value);
  return [
    { name: `${title}, median`, value: median(excesses.map(({ value }) => value)), unit: "%" },
    { ...worst, name: `  worst, at ${worst.name}`, target: { atMost: 0.5 } },
  ];
}

/** The classic result of the problem that the page poses with this seed, and the times to it. */
export async function pageProblem(seed: number) {
  const own = await ours("relaxed");
  const problem = await own.call.preset("natural", { seed });
  const classic = await own.call.train(problem, "classic", { evaluations: CLASSIC_EVALUATIONS });
  const goal = { cost: TOLERANCE * classic.cost, evaluations: PATIENCE };
  let peerMs = Infinity;
  for (const threads of THREAD_COUNTS) {
    const peer = await tensorflow("byHand", threads);
    await peer.call.train(problem, { ...goal, evaluations: WARM_UP });
    peerMs = Math.min(peerMs, (await peer.call.train(problem, goal)).ms);
    peer.stop();
  }
  const plain = await own.call.train(problem, "classic", goal);
  await own.call.train(problem, "preconditioned", { evaluations: WARM_UP });
  const warm = await own.call.train(problem, "preconditioned", goal);
  own.stop();
  return { target: goal.cost, peerMs, plainMs: plain.ms, warmMs: warm.ms };
}

export function reached(run: Run, target: number): Run {
  if (run.cost > target) throw new Error(`A run ended at ${run.cost}, short of ${target}.`);
  return run;
}
