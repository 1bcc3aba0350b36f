/** θ, or anything laid out like it, taken apart by hidden unit. */

import { type BlockName, blockBounds } from "../../../lib/theta-layout.ts";
import type { Model, Shape } from "../../../lib/types.ts";

/** Copies in which both matrices hold one unit after another, so that each unit makes a tile. */
export function blocksByUnit(shape: Shape, vector: Float64Array): Record<BlockName, Float64Array> {
  const { visible, hidden } = shape;
  const bounds = blockBounds(shape);
  const W1 = new Float64Array(visible * hidden);
  for (let unit = 0; unit < hidden; unit++) {
    for (let i = 0; i < visible; i++) W1[unit * visible + i] = vector[i * hidden + unit];
  }
  return {
    W1,
    W2: vector.slice(...bounds.W2),
    b1: vector.slice(...bounds.b1),
    b2: vector.slice(...bounds.b2),
  };
}

/** The model with all hidden units removed but `units`, which it holds in that order. */
export function keepUnits(model: Model, units: readonly number[]): Model {
  const { visible, hidden, theta } = model;
  const from = blockBounds(model);
  const shape = { visible, hidden: units.length, decoder: model.decoder };
  const to = blockBounds(shape);
  const kept = new Float64Array(to.b2[1]);
  units.forEach((unit, place) => {
    for (let i = 0; i < visible; i++) {
      kept[i * units.length + place] = theta[i * hidden + unit];
      kept[to.W2[0] + place * visible + i] = theta[from.W2[0] + unit * visible + i];
    }
    kept[to.b1[0] + place] = theta[from.b1[0] + unit];
  });
  kept.set(theta.subarray(...from.b2), to.b2[0]);
  return { ...shape, theta: kept };
}
