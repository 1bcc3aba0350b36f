/** The measurements that run in the benchmark's own page. bench/run.ts calls them by name. */

import { classicResult, grid, pageProblem } from "./convergence.ts";
import { evaluation, largeEvaluations } from "./evaluation.ts";
import { colour, digitMapUnderLbfgs, digitSliders, digits, naturalMinibatch } from "./minibatch.ts";
import { examples, workers } from "./scaling.ts";

const measurements = {
  evaluation,
  largeEvaluations,
  classicResult,
  naturalMinibatch,
  digits,
  digitSliders,
  colour,
  grid,
  workers,
  examples,
};

export type Measurement = keyof typeof measurements;
Object.assign(globalThis, { measurements, pageProblem, digitMapUnderLbfgs });
