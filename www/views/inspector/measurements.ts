/** The numbers behind the views. */

import { range, sum } from "d3-array";
import { encode, reconstruct, trace } from "../../../lib/model.ts";
import type { Examples, Model, Penalties } from "../../../lib/types.ts";
import { clamp } from "../../shared/clamp.ts";
import { keepUnits } from "./blocks.ts";
import { batches } from "./specimens.ts";

export type Vector = Float32Array | Float64Array;

export function squaredNorm(values: Vector): number {
  return sum(values, (value) => value * value);
}

export function squaredDistance(first: Vector, second: Vector): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] - second[i]) ** 2;
  return total;
}

/** The mean of ‖a3 − x‖², with no ½. */
export async function meanSquaredError(model: Model, examples: Examples): Promise<number> {
  let total = 0;
  for (const { batch } of batches(examples)) {
    total += squaredDistance(await reconstruct(model, batch), batch.values);
  }
  return total / examples.count;
}

/** The same error for a model that ignores its input and answers with the mean example. */
export function spreadAboutMean({ visible, count, values }: Examples): number {
  const centre = new Float64Array(visible);
  for (let at = 0; at < values.length; at++) centre[at % visible] += values[at] / count;
  let total = 0;
  for (let at = 0; at < values.length; at++) total += (values[at] - centre[at % visible]) ** 2;
  return total / count;
}

/**
 * One example's way forward and back. `rhoHat` belongs to the whole training set, so the sparsity
 * term is added here: a trace of one example would take ρ̂ from that example alone.
 */
export async function followExample(
  model: Model,
  example: Examples,
  { beta, rho }: Penalties,
  rhoHat: Float64Array,
) {
  const { z2, a2, z3, a3, delta3 } = await trace(model, example, { lambda: 0, beta: 0, rho });
  const { visible, hidden, theta } = model;
  const error = a3.map((value, i) => value - example.values[i]);
  const outputSlope = a3.map((value) => (model.decoder === "linear" ? 1 : value * (1 - value)));
  const hiddenSlope = a2.map((value) => value * (1 - value));
  const backward = a2.map((_, unit) =>
    sum(delta3, (delta, i) => delta * theta[visible * (hidden + unit) + i]),
  );
  const push = rhoHat.map((mean) => {
    const q = clamp(mean, 1e-15, 1 - 1e-15);
    return beta * (-rho / q + (1 - rho) / (1 - q));
  });
  const delta2 = hiddenSlope.map((slope, unit) => (backward[unit] + push[unit]) * slope);
  const x = Float64Array.from(example.values);
  return { x, z2, a2, z3, a3, error, outputSlope, delta3, backward, push, hiddenSlope, delta2 };
}

/** For each entry of `perUnit`, that multiple of `pattern`. */
export function outerProduct(perUnit: Float64Array, pattern: Float64Array): Float64Array {
  const { length } = pattern;
  const product = new Float64Array(perUnit.length * length);
  return product.map((_, at) => perUnit[Math.floor(at / length)] * pattern[at % length]);
}

/** One unit's activation on every example. */
export async function activationsOf(model: Model, unit: number, examples: Examples) {
  const alone = keepUnits(model, [unit]);
  const activations = new Float32Array(examples.count);
  for (const { first, batch } of batches(examples)) {
    activations.set(await encode(alone, batch), first);
  }
  return activations;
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
  const threshold = values.slice().sort().at(-count) ?? -Infinity;
  return range(values.length)
    .filter((index) => values[index] >= threshold)
    .sort((first, second) => values[second] - values[first])
    .slice(0, count);
}

/** The share of an example's total activation that its "few active units" hold. */
const ACTIVE_SHARE = 0.8;

/** An example rebuilt from all units, and from its `kept` most active ones alone. */
export async function decompose(model: Model, example: Examples, kept: number | null) {
  const a2 = await encode(model, example);
  const order = largest(a2, model.hidden);
  const wanted = ACTIVE_SHARE * sum(a2);
  let held = 0;
  const enough = order.findIndex((unit) => {
    held += a2[unit];
    return held >= wanted;
  });
  const units = order.slice(0, kept ?? enough + 1);
  return {
    a2,
    units,
    a3: await reconstruct(model, example),
    partial: await reconstruct(keepUnits(model, units), example),
  };
}
