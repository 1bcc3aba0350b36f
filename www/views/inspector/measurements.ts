/** The numbers behind the views. */

import { range, sum } from "d3-array";
import type { Examples, Model } from "../../../lib/types.ts";
import type { QueryContext } from "./inspected-data.ts";

export type Vector = Float32Array | Float64Array;

export function squaredNorm(values: Vector): number {
  return sum(values, (value) => value * value);
}

export function squaredDistance(first: Vector, second: Vector): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] - second[i]) ** 2;
  return total;
}

/** For each entry of `perUnit`, that multiple of `pattern`. */
export function outerProduct(perUnit: Float64Array, pattern: Float64Array): Float64Array {
  const { length } = pattern;
  const product = new Float64Array(perUnit.length * length);
  return product.map((_, at) => perUnit[Math.floor(at / length)] * pattern[at % length]);
}

/** Top-k and L1 are dictionaries: most of their activations are exactly 0, and none has a bound. */
export function isDictionary({ sparsity = "kl" }: Model): boolean {
  return sparsity !== "kl";
}

/** One unit as a model of its own. Under top-k it then has no rivals: see `activationsOf`. */
export function unitAlone({ model, engine }: QueryContext, unit: number): Model {
  return engine.keepUnits(model, Uint32Array.of(unit));
}

/** Counts in equal bins from `low` to `high`. */
export function histogram(values: Vector, low: number, high: number, bins: number): number[] {
  const counts = new Array<number>(bins).fill(0);
  const perBin = bins / (high - low || 1);
  for (const value of values) counts[Math.min(Math.floor((value - low) * perBin), bins - 1)]++;
  return counts;
}

/** The indices of the `count` largest values, largest first. */
export function largest(values: Vector, count: number): number[] {
  if (count === 0) return [];
  const threshold = values.slice().sort().at(-count) ?? -Infinity;
  return range(values.length)
    .filter((index) => values[index] >= threshold)
    .sort((first, second) => values[second] - values[first])
    .slice(0, count);
}

/** The share of an example's total activation that its "few active units" hold. */
const ACTIVE_SHARE = 0.8;

/** An example rebuilt from all units, and from its `kept` most active ones alone. */
export function decompose({ model, engine }: QueryContext, example: Examples, kept: number | null) {
  const a2 = engine.encode(model, example).values;
  const order = largest(a2, model.hidden);
  const active = isDictionary(model) ? order.filter((unit) => a2[unit] > 0) : order;
  const wanted = ACTIVE_SHARE * sum(a2);
  let held = 0;
  const enough = active.findIndex((unit) => {
    held += a2[unit];
    return held >= wanted;
  });
  const units = active.slice(0, kept ?? enough + 1);
  const a3 = engine.reconstruct(model, example).values;
  const alone = units.length > 0 ? engine.keepUnits(model, Uint32Array.from(units)) : model;
  return { a2, active, units, a3, partial: engine.reconstruct(alone, example).values };
}
