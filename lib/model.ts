/** The autoencoder as a function: its cost, its gradient and its activations. */

import type { Examples, Model, Penalties, Shape } from "./types.ts";
import { loadEngine } from "./wasm.ts";

type Problem = [model: Model, examples: Examples, penalties: Penalties];

/** A seed from the system's entropy, for a run that differs from all others. */
export async function randomSeed(): Promise<number> {
  return (await loadEngine()).randomSeed();
}

/** The exercise's start: weights uniform in ±√(6/(v+h+1)), and zero biases. */
export async function initialTheta(shape: Shape, seed: number): Promise<Float64Array> {
  return (await loadEngine()).initialTheta(shape, seed);
}

/** By the readable implementation, in double precision. */
export async function costAndGradient(...[model, examples, penalties]: Problem) {
  return (await loadEngine()).costAndGradient(model, examples, penalties, false);
}

/** By the single-precision kernel that training uses. */
export async function fastCostAndGradient(...[model, examples, penalties]: Problem) {
  return (await loadEngine()).costAndGradient(model, examples, penalties, true);
}

/** Every step of the cost function. */
export async function trace(...problem: Problem) {
  return (await loadEngine()).trace(...problem);
}

/** Central differences against backpropagation, on the first ten examples. */
export async function checkGradient(...problem: Problem) {
  return (await loadEngine()).checkGradient(...problem);
}

/** a2: the hidden units' activations, one example after another. */
export async function encode(model: Model, examples: Examples): Promise<Float32Array> {
  return (await loadEngine()).encode(model, examples).values;
}

/** a3: the reconstructions, one after another. */
export async function reconstruct(model: Model, examples: Examples): Promise<Float32Array> {
  return (await loadEngine()).reconstruct(model, examples).values;
}

/** A view of `count` examples from number `first` on, or of as many as there are. */
export function sliceExamples({ visible, values }: Examples, first: number, count = 1): Examples {
  const part = values.subarray(first * visible, (first + count) * visible);
  return { visible, count: part.length / visible, values: part };
}
