/** Sorting a trained model into noise, structure or collapse. */

import { max, mean, median } from "d3-array";
import type { Tile } from "../../../lib/types.ts";

export type Verdict = "noise" | "structure" | "collapse";

/** Steps of two pixels, in eight directions. */
const STEPS = [
  [2, 0],
  [2, 1],
  [2, 2],
  [1, 2],
  [0, 2],
  [-1, 2],
  [-2, 2],
  [-2, 1],
];
const LEAST_ELONGATION = 0.5;

/** `filters` holds one filter after another. */
export function judge(filters: Float32Array, collapsed: readonly boolean[], tile: Tile): Verdict {
  const visible = filters.length / collapsed.length;
  const living = collapsed.flatMap((flat, unit) =>
    flat ? [] : [filters.subarray(unit * visible, (unit + 1) * visible)],
  );
  if (living.length < collapsed.length / 3) return "collapse";
  const typical = median(living, (filter) => elongation(filter, tile)) ?? 0;
  return typical >= LEAST_ELONGATION ? "structure" : "noise";
}

/**
 * How well a filter matches itself when shifted in its best direction, as a correlation. An edge
 * or a stroke does so along its length; speckles and single dots do in no direction.
 */
export function elongation(filter: Float32Array, tile: Tile): number {
  const centre = mean(filter) ?? 0;
  const weights = filter.map((weight) => weight - centre);
  return max(STEPS, ([along, across]) => correlation(weights, tile, along, across)) ?? 0;
}

function correlation(weights: Float32Array, tile: Tile, along: number, across: number): number {
  const [length, lines] =
    tile.order === "rows" ? [tile.width, tile.height] : [tile.height, tile.width];
  let [products, squares] = [0, 0];
  for (let at = 0; at < weights.length; at++) {
    const [place, line] = [(at % length) + along, (Math.floor(at / length) % lines) + across];
    const other = at + along + across * length;
    if (place < 0 || place >= length || line >= lines || other >= weights.length) continue;
    products += weights[at] * weights[other];
    squares += (weights[at] ** 2 + weights[other] ** 2) / 2;
  }
  return squares > 0 ? products / squares : 0;
}
