/** The time to SAELens's own result, each on one core. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeMatrix } from "../../lib/index.ts";
import { type Figure, interleavedMedians } from "../figures.ts";
import { type Changes, problemOf, train } from "./ours.ts";
import type { Peers, Tuning } from "./peers.ts";

const RACES = {
  words: {
    changes: { preset: "words" },
    tuning: { batch: 256, rate: 0.01, sparse: false },
    rounds: 5,
  },
  digits: {
    changes: { preset: "digits", sparsity: "topk", hidden: 1024, k: 16 },
    tuning: { batch: 256, rate: 0.003, sparse: true },
    rounds: 1,
  },
  patches: {
    changes: {
      preset: "natural",
      sparsity: "topk",
      patch: 16,
      examples: 30_000,
      hidden: 1024,
      k: 8,
    },
    tuning: { batch: 512, rate: 0.005, sparse: true },
    rounds: 1,
  },
  colour: {
    changes: { preset: "colour", sparsity: "topk", hidden: 768, k: 12 },
    tuning: { batch: 256, rate: 0.005, sparse: true },
    rounds: 1,
  },
} satisfies Record<string, { changes: Changes; tuning: Tuning; rounds: number }>;

const MOST_PASSES = 64;

export async function race(
  name: keyof typeof RACES,
  peers: Peers,
  folder: string,
): Promise<Figure[]> {
  const { changes, tuning, rounds } = RACES[name];
  const problem = await problemOf(changes);
  const file = join(folder, "x.npy");
  writeFileSync(file, await writeMatrix(problem.data));
  const theirs = () => peers.train(file, problem.settings, tuning);
  const ours = (maxEvaluations: number) => train(problem, { workers: 1, maxEvaluations });

  const goal = (await theirs()).unexplained;
  const passes = await leastWhere(async (budget) => (await ours(budget)).point.total <= goal);
  const result: Figure = {
    name: `${name}: SAELens's unexplained share`,
    value: goal,
    unit: "",
    digits: 4,
  };
  const target = { atLeast: 3 };
  if (passes === null) {
    return [result, { name: `${name}: we never reach it`, value: 0, unit: "×", target }];
  }
  const [ourMs, theirMs] = await interleavedMedians(rounds, [
    async () => (await ours(passes)).ms,
    async () => (await theirs()).ms,
  ]);
  return [
    result,
    { name: `${name}: its time`, value: theirMs, unit: "ms" },
    { name: `${name}: our work to reach that`, value: passes, unit: "evaluations" },
    { name: `${name}: our time`, value: ourMs, unit: "ms" },
    { name: `${name}: sooner by`, value: theirMs / ourMs, unit: "×", target },
  ];
}

/** The smallest budget that is enough, by doubling and then halving the gap. */
async function leastWhere(isEnough: (budget: number) => Promise<boolean>): Promise<number | null> {
  let [short, enough] = [0, 4];
  while (!(await isEnough(enough))) {
    if (enough >= MOST_PASSES) return null;
    [short, enough] = [enough, 2 * enough];
  }
  while (enough - short > 1) {
    const middle = Math.floor((short + enough) / 2);
    if (await isEnough(middle)) enough = middle;
    else short = middle;
  }
  return enough;
}
