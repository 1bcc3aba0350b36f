/** The sizes and blocks of θ = [W1(:); W2(:); b1; b2]. */

import type { Shape, Tile } from "./types.ts";

export type Sizes = Pick<Shape, "visible" | "hidden">;

export function parameterCount({ visible, hidden }: Sizes): number {
  return 2 * visible * hidden + visible + hidden;
}

export const BLOCK_NAMES = ["W1", "W2", "b1", "b2"] as const;
export type BlockName = (typeof BLOCK_NAMES)[number];

/** Where each block starts and ends. */
export function blockBounds({ visible, hidden }: Sizes): Record<BlockName, [number, number]> {
  const matrix = visible * hidden;
  return {
    W1: [0, matrix],
    W2: [matrix, 2 * matrix],
    b1: [2 * matrix, 2 * matrix + hidden],
    b2: [2 * matrix + hidden, 2 * matrix + hidden + visible],
  };
}

export function blocksOf(theta: Float64Array, sizes: Sizes) {
  const { visible, hidden } = sizes;
  const shapes = { W1: [hidden, visible], W2: [visible, hidden], b1: [hidden], b2: [visible] };
  const bounds = blockBounds(sizes);
  return BLOCK_NAMES.map((name) => ({
    name,
    shape: shapes[name],
    values: theta.subarray(...bounds[name]),
  }));
}

/** Every network with this many parameters and at most `mostHidden` units. */
export function sizesWith(count: number, mostHidden: number): Sizes[] {
  const all = Array.from({ length: mostHidden }, (_, at) => {
    const hidden = at + 1;
    return { hidden, visible: (count - hidden) / (2 * hidden + 1) };
  });
  return all.filter(({ visible }) => Number.isInteger(visible) && visible > 1);
}

/** θ in our layout, from one whose matrices are unrolled in `layout`. */
export function byColumns(theta: Float64Array, sizes: Sizes, layout: Tile["order"]): Float64Array {
  const result = theta.slice();
  if (layout === "columns") return result;
  const { visible, hidden } = sizes;
  const w2 = visible * hidden;
  for (let i = 0; i < visible; i++) {
    for (let j = 0; j < hidden; j++) {
      result[i * hidden + j] = theta[j * visible + i] as number;
      result[w2 + j * visible + i] = theta[w2 + i * hidden + j] as number;
    }
  }
  return result;
}

/**
 * The cosine between W1 and W2ᵀ. Training makes a unit write back much what it looks for, so this
 * is high with the right sizes and layout, and near 0 with wrong ones or untrained weights.
 */
export function symmetry(theta: Float64Array, { visible, hidden }: Sizes): number {
  let [product, encoder, decoder] = [0, 0, 0];
  for (let i = 0; i < visible; i++) {
    for (let j = 0; j < hidden; j++) {
      const w1 = theta[i * hidden + j] as number;
      const w2 = theta[visible * hidden + j * visible + i] as number;
      product += w1 * w2;
      encoder += w1 * w1;
      decoder += w2 * w2;
    }
  }
  return product / Math.sqrt(encoder * decoder) || 0;
}
