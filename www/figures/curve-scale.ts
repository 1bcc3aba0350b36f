/** The range of the cost axis. The fall from 50 to 0.5 must not flatten the part where filters form. */

import { extent, ticks } from "d3-array";
import type { HistoryPoint, Sparsity } from "../../lib/types.ts";

/** A stretch is shown from where it comes within this factor of its lowest cost. A dictionary starts near it. */
const HEADROOM: Record<Sparsity, number> = { kl: 1.22, topk: 10, l1: 10 };
/** Shorter stretches are left by a slider on its way, and may lie anywhere. */
const SETTLED_STEPS = 8;
/** One visit to λ = 0 would flatten all that follows, so what ended this much lower is left out. */
const DEEPEST_DIP = 2;
/** The least ratio of top to bottom, so that rounding noise is not blown up. */
const NARROWEST = 1.05;
const LOWEST_COST = 1e-9;

export type Range = readonly [low: number, high: number];

/** The costs between two changes of settings. Estimates may rise again. */
interface Stretch {
  highest: number;
  lowest: number;
  settled: boolean;
}

/** `shown` is the cost of a replayed point, which stays in view wherever it lies. */
export function costRange(
  histories: (readonly HistoryPoint[])[],
  shown = Number.POSITIVE_INFINITY,
  sparsity: Sparsity = "kl",
): Range {
  let [low, high] = [shown, 0];
  for (const { highest, lowest } of histories.flatMap(stretchesInView)) {
    low = Math.min(low, lowest);
    high = Math.max(high, Math.min(highest, lowest * HEADROOM[sparsity]));
  }
  low = Math.max(low, LOWEST_COST);
  high = Math.max(high, low * NARROWEST);
  const margin = (high / low) ** 0.07;
  return [low / margin, high * margin];
}

function stretchesInView(history: readonly HistoryPoint[]): Stretch[] {
  const newestFirst: Stretch[] = [];
  let end = history.length - 1;
  for (let start = end; start >= 0; start--) {
    if (start > 0 && history[start].event === "step") continue;
    const settled = end - start >= SETTLED_STEPS;
    const [lowest = 0, highest = 0] = extent(history.slice(start, end + 1), ({ total }) => total);
    newestFirst.push({ highest, lowest, settled });
    end = start - 1;
  }
  const floor = (newestFirst.find(({ settled }) => settled)?.lowest ?? 0) / DEEPEST_DIP;
  return newestFirst.filter(
    ({ settled, lowest }, age) => age === 0 || (settled && lowest >= floor),
  );
}

/** Round values for a logarithmic axis, about `count` of them. */
export function costTicks([low, high]: Range, count: number): number[] {
  if (high / low < 5) return ticks(low, high, count);
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const mantissas = (last - first) * 3 <= count * 2 ? [1, 2, 5] : [1];
  const exponents = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const values = exponents.flatMap((power) => mantissas.map((digit) => digit * 10 ** power));
  const inside = values.filter((value) => value >= low && value <= high);
  const stride = Math.ceil(inside.length / (count + 1));
  return inside.filter((_, index) => index % stride === 0);
}
