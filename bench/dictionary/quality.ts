/** What the default settings arrive at. */

import { findDirections, measures, planted } from "../../lib/index.ts";
import { type Figure, median } from "../figures.ts";
import { problemOf, train } from "./ours.ts";

/** Nothing was tuned on these. Each makes its own planted directions too. */
const SEEDS = [7001, 7002, 7003, 7004, 7005];

export async function defaultWords(): Promise<Figure[]> {
  const runs = [];
  for (const seed of SEEDS) {
    const problem = await problemOf({ preset: "words", seed });
    const { ms, model, point } = await train(problem);
    const { unexplained, dead } = await measures(model, problem.data);
    runs.push({ ms, passes: point.evaluations, unexplained, dead: (100 * dead) / model.hidden });
  }
  return [
    {
      name: "words by default: unexplained, worst of five seeds",
      value: Math.max(...runs.map((run) => run.unexplained)),
      unit: "",
      digits: 4,
      target: { atMost: 0.465 },
    },
    {
      name: "words by default: dead units, the same",
      value: Math.max(...runs.map((run) => run.dead)),
      unit: "%",
      target: { atMost: 1 },
    },
    {
      name: "words by default: work",
      value: median(runs.map((run) => run.passes)),
      unit: "evaluations",
    },
    { name: "words by default: time", value: median(runs.map((run) => run.ms)), unit: "ms" },
  ];
}

export async function plantedDirections(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const sparsity of ["topk", "l1"] as const) {
    const counts = [];
    for (const seed of SEEDS) {
      const { source, directions } = await planted(seed);
      const problem = await problemOf({ preset: "planted", sparsity, seed }, source);
      const { model } = await train(problem);
      counts.push((await findDirections(model, problem.data.preparation, directions)).found);
    }
    const name = `planted, ${sparsity}: found of 128, worst of five seeds`;
    figures.push({ name, value: Math.min(...counts), unit: "", target: { atLeast: 127 } });
  }
  return figures;
}
