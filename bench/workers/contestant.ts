/** What every contestant's worker offers: to take a problem, and to evaluate it against the clock. */

import type { Problem } from "../problems.ts";

export interface Evaluation {
  cost: number;
  gradient: Float32Array | Float64Array;
}

export type Evaluate = (theta: Float64Array) => Evaluation;

/** `prepare` is not timed. It may lay the data out as its library likes best. */
export function contestant(prepare: (problem: Problem) => Evaluate) {
  let theta: Float64Array;
  let evaluate: Evaluate;
  return {
    take(problem: Problem): void {
      theta = problem.theta;
      evaluate = prepare(problem);
    },
    evaluate: (at = theta): Evaluation => evaluate(at),
    /** The mean milliseconds of `repeats` evaluations. */
    time(repeats: number): number {
      const start = performance.now();
      for (let i = 0; i < repeats; i++) evaluate(theta);
      return (performance.now() - start) / repeats;
    },
  };
}

export type Contestant = ReturnType<typeof contestant>;
