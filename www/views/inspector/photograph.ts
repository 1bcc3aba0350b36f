/** Cutting a whole photograph into a regular grid of patches. */

import { applyPreparation, preparePicture } from "../../../lib/prepare.ts";
import type { Dataset, Examples, Picture, Settings } from "../../../lib/types.ts";
import { loadEngine } from "../../../lib/wasm.ts";

export interface PatchGrid {
  /** The photograph at the size at which it was cut, before any whitening. */
  picture: Picture;
  /** Prepared like the training examples; row by row of the grid. */
  patches: Examples;
  columns: number;
  rows: number;
  /** Pixels from one patch to the next. */
  stride: number;
}

/** Overlapping patches lie as close as these allow: 17 MB of values, and a second of ZCA. */
const MOST_VALUES = 4_200_000;
const MOST_ZCA_PRODUCTS = 1e9;

export async function cutPhotograph(
  original: Picture,
  settings: Settings,
  { visible, tile, preparation }: Dataset,
  overlapping: boolean,
): Promise<PatchGrid> {
  const prepared = await preparePicture(original, settings, preparation);
  const side = tile.width;
  const values = Math.min(MOST_VALUES, preparation.zca ? MOST_ZCA_PRODUCTS / visible : Infinity);
  const closest = Math.ceil(Math.sqrt((prepared.width * prepared.height * visible) / values));
  const stride = overlapping ? Math.min(closest, side) : side;
  const { patches, columns } = (await loadEngine()).cutGrid(prepared, side, stride);
  return {
    picture: await preparePicture(original, { ...settings, whitening: "none" }),
    patches: await applyPreparation(patches, preparation),
    columns,
    rows: patches.count / columns,
    stride,
  };
}
