/** What a measurement reports. */

import { median as medianOrNothing } from "d3-array";

export interface Figure {
  name: string;
  value: number;
  unit: "ms" | "s" | "×" | "%" | "evaluations" | "MB" | "";
  /** How many are shown, if not three. */
  digits?: number;
  target?: { atLeast: number } | { atMost: number };
}

export function meetsTarget({ value, target }: Figure): boolean {
  return !target || ("atLeast" in target ? value >= target.atLeast : value <= target.atMost);
}

/** By how much `cost` lies above `base`. */
export function excess(name: string, cost: number, base: number): Figure {
  return { name, value: 100 * (cost / base - 1), unit: "%" };
}

export function median(values: number[]): number {
  return medianOrNothing(values) ?? Number.NaN;
}

/** Runs the timers in turn, round after round, so that all meet the same machine. */
export async function interleavedMedians(
  rounds: number,
  timers: (() => Promise<number>)[],
): Promise<number[]> {
  const times = timers.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, timer] of timers.entries()) times[index].push(await timer());
  }
  return times.map(median);
}
