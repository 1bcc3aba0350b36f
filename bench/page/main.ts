/** The measurements that run in the benchmark's own page. bench/run.ts calls them by name. */

import { classicResult, digits, grid } from "./convergence.ts";
import { evaluation, largeEvaluations } from "./evaluation.ts";
import { examples, workers } from "./scaling.ts";

const measurements = {
  evaluation,
  largeEvaluations,
  classicResult,
  digits,
  grid,
  workers,
  examples,
};

export type Measurement = keyof typeof measurements;
Object.assign(globalThis, { measurements });
