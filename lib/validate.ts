/** Checks a caller's numbers before they reach the engine, which trusts them. */

import { formatCount } from "./format.ts";
import { parameterCount } from "./theta-layout.ts";
import type { Examples, Model, Penalties, Shape } from "./types.ts";

// With the optimiser's memory, these two stay within the 4 GB that WebAssembly can address.
const MAX_WEIGHTS = 10_000_000;
const MAX_ACTIVATION_BYTES = 2e9;

export function checkShape({ visible, hidden }: Shape): void {
  if (![visible, hidden].every((size) => Number.isInteger(size) && size > 0)) {
    throw new Error(`A model cannot have ${visible} inputs and ${hidden} hidden units.`);
  }
  if (2 * visible * hidden > MAX_WEIGHTS) {
    throw new Error(
      `A ${visible} → ${hidden} model has more than the ${MAX_WEIGHTS / 1e6} million weights that fit in memory: use fewer hidden units.`,
    );
  }
}

/** The examples and their activations are held whole, in single precision. */
function checkMemory({ visible, hidden }: Shape, count: number): void {
  const bytes = Float32Array.BYTES_PER_ELEMENT * (visible + hidden) * count;
  if (bytes > MAX_ACTIVATION_BYTES) {
    throw new Error(
      `${formatCount(count)} examples at ${visible} → ${hidden} need ${(bytes / 1e9).toFixed(1)} GB of memory, and the limit is ${MAX_ACTIVATION_BYTES / 1e9} GB: use fewer examples or hidden units.`,
    );
  }
}

export function checkModel(model: Model): void {
  checkShape(model);
  const { visible, hidden, theta } = model;
  const expected = parameterCount(model);
  if (theta.length !== expected) {
    throw new Error(
      `θ has ${theta.length} entries, but a ${visible} → ${hidden} model needs ${expected}.`,
    );
  }
  const bad = firstNotFinite(theta);
  if (bad >= 0) throw new Error(`Entry ${bad + 1} of θ is ${theta[bad]}.`);
}

export function checkExamples(examples: Examples, shape: Shape): void {
  const { visible, count } = examples;
  if (visible !== shape.visible) {
    throw new Error(
      `The examples have ${visible} values each, but the model takes ${shape.visible}.`,
    );
  }
  checkWhole(examples);
  if (count === 0) throw new Error("There are no examples.");
  checkMemory(shape, count);
  checkFinite(examples);
}

export function checkWhole({ visible, count, values }: Examples): void {
  if (!(visible >= 1 && values.length === visible * count)) {
    throw new Error(`${values.length} values are not ${count} examples of ${visible} each.`);
  }
}

export function checkFinite({ visible, values }: Examples): void {
  const bad = firstNotFinite(values);
  if (bad >= 0) throw new Error(`Example ${Math.floor(bad / visible) + 1} holds ${values[bad]}.`);
}

/** What the formulas need. The sliders' ranges are narrower. */
export function checkPenalties({ lambda, beta, rho }: Penalties): void {
  if (!(lambda >= 0 && beta >= 0 && rho > 0 && rho < 1 && Number.isFinite(lambda + beta))) {
    throw new Error(
      `λ and β must be at least 0 and ρ between 0 and 1, but they are ${lambda}, ${beta} and ${rho}.`,
    );
  }
}

function firstNotFinite(values: Float32Array | Float64Array): number {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}
