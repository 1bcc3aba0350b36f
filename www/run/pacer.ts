/** How many iterations the animation grants. It changes when they are computed, never their result. */

import type { Optimizer } from "../../lib/types.ts";

/** `normal` holds back a fresh start only; `slow` and `gentle` hold back every step. */
export type Pace = "slow" | "gentle" | "normal" | "max";

export const PACES: Record<Pace, string> = {
  slow: "slow motion",
  gentle: "gentle",
  normal: "normal",
  max: "flat out",
};

/** Time that was not used is not saved up beyond this many seconds, or a pause would end in a rush. */
const LONGEST_CREDIT = 0.1;

/**
 * Iterations per second. `freshIteration` is null once the user has changed something.
 * The normal pace spends four seconds on the first 35, in which filters form, then speeds up.
 * Mini-batches are chosen for their speed, and get one second. A dictionary has no `optimizer`.
 */
export function rateOf(pace: Pace, freshIteration: number | null, optimizer?: Optimizer): number {
  if (pace === "slow") return 2;
  if (pace === "gentle") return 10;
  if (pace === "max" || freshIteration === null) return Number.POSITIVE_INFINITY;
  return (optimizer === "minibatch" ? 4 : 1) * (6 + freshIteration ** 2 / 100);
}

export class Pacer {
  private credit = 0;
  private checked: number;

  constructor(now: number) {
    this.checked = now;
  }

  /** The whole iterations that are due at `now`, in milliseconds. */
  due(rate: number, now: number): number {
    const seconds = (now - this.checked) / 1000;
    this.checked = now;
    if (rate === Number.POSITIVE_INFINITY) return rate;
    this.credit = Math.min(this.credit + rate * seconds, 1 + rate * LONGEST_CREDIT);
    return Math.floor(this.credit);
  }

  spend(iterations: number): void {
    this.credit = Math.max(0, this.credit - iterations);
  }
}
