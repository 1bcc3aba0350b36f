/** The autoencoder as a function: its cost, its gradient and its activations. */

import type { Cost, Examples, Model, Penalties, Shape } from "./types.ts";
import { checkExamples, checkModel, checkPenalties, checkShape } from "./validate.ts";
import type { Shard } from "./wasm/engine.js";
import { loadEngine } from "./wasm.ts";

export interface CostAndGradient {
  cost: Cost;
  /** Laid out like θ. */
  gradient: Float64Array;
}

/** Every step of the cost function. Each matrix holds one example after another. */
export interface Trace extends CostAndGradient {
  z2: Float64Array;
  a2: Float64Array;
  z3: Float64Array;
  a3: Float64Array;
  rhoHat: Float64Array;
  delta3: Float64Array;
  delta2: Float64Array;
}

export interface GradientCheck {
  /** The entries of θ that were checked: all of a small model, and a sample of a large one. */
  coordinates: number[];
  numerical: number[];
  analytic: number[];
  /** ‖numerical − analytic‖ / ‖numerical + analytic‖ */
  difference: number;
}

export type Terms = Omit<Cost, "total">;

const CHECKED_EXAMPLES = 10;

/** A seed from the system's entropy, for a run that differs from all others. */
export async function randomSeed(): Promise<number> {
  return (await loadEngine()).randomSeed();
}

/** The exercise's start: weights uniform in ±√(6/(v+h+1)), and zero biases. */
export async function initialTheta(shape: Shape, seed: number): Promise<Float64Array> {
  checkShape(shape);
  return (await loadEngine()).initialTheta(shape, seed);
}

/** By the readable implementation, in double precision. */
export async function costAndGradient(
  model: Model,
  examples: Examples,
  penalties: Penalties,
): Promise<CostAndGradient> {
  const engine = await loadEngine();
  const result = engine.costAndGradient(...exactArguments(model, examples, penalties));
  return { ...result, cost: withTotal(result.cost) };
}

/** By the single-precision kernel that training uses. */
export function fastCostAndGradient(
  model: Model,
  examples: Examples,
  penalties: Penalties,
): Promise<CostAndGradient> {
  return withShard(model, examples, (shard) => {
    checkPenalties(penalties);
    const result = shard.evaluate(penalties, model.theta);
    const [reconstruction, decay, sparsity] = result;
    return { cost: withTotal({ reconstruction, decay, sparsity }), gradient: result.slice(3) };
  });
}

export async function trace(
  model: Model,
  examples: Examples,
  penalties: Penalties,
): Promise<Trace> {
  const result = (await loadEngine()).trace(...exactArguments(model, examples, penalties));
  return { ...result, cost: withTotal(result.cost) };
}

/** Central differences against backpropagation, on the first ten examples. */
export async function checkGradient(
  model: Model,
  examples: Examples,
  penalties: Penalties,
): Promise<GradientCheck> {
  const first = sliceExamples(examples, 0, CHECKED_EXAMPLES);
  return (await loadEngine()).checkGradient(...exactArguments(model, first, penalties));
}

/** a2: the hidden units' activations, one example after another. */
export function encode(model: Model, examples: Examples): Promise<Float32Array> {
  return withShard(model, examples, (shard) => encoded(shard, model).activations());
}

/** a3: the reconstructions, one after another. */
export function reconstruct(model: Model, examples: Examples): Promise<Float32Array> {
  return withShard(model, examples, (shard) => encoded(shard, model).reconstructions());
}

/** A view of the examples from `first` up to `end`, or up to the last if there are fewer. */
export function sliceExamples({ visible, values }: Examples, first: number, end: number): Examples {
  const part = values.subarray(first * visible, end * visible);
  return { visible, count: part.length / visible, values: part };
}

export function withTotal(terms: Terms): Cost {
  return { total: terms.reconstruction + terms.decay + terms.sparsity, ...terms };
}

function exactArguments(model: Model, examples: Examples, penalties: Penalties) {
  checkModel(model);
  checkExamples(examples, model);
  checkPenalties(penalties);
  return [model, penalties, model.theta, new Float64Array(examples.values)] as const;
}

async function withShard<T>(
  model: Model,
  examples: Examples,
  use: (shard: Shard) => T,
): Promise<T> {
  checkModel(model);
  checkExamples(examples, model);
  const shard = new (await loadEngine()).Shard(model, examples.values);
  try {
    return use(shard);
  } finally {
    shard.free();
  }
}

function encoded(shard: Shard, model: Model): Shard {
  shard.load(model.theta);
  shard.encode(0, Number.POSITIVE_INFINITY);
  return shard;
}
