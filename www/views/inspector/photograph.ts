/** Cutting a whole photograph into a regular grid of patches. */

import { applyPreparation, preparePicture } from "../../../lib/prepare.ts";
import type { Dataset, Examples, Picture, Preparation, Settings } from "../../../lib/types.ts";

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
  const prepared = await asInTraining(original, settings, preparation);
  const side = tile.width;
  const values = Math.min(MOST_VALUES, preparation.zca ? MOST_ZCA_PRODUCTS / visible : Infinity);
  const closest = Math.ceil(Math.sqrt((prepared.width * prepared.height * visible) / values));
  const stride = overlapping ? Math.min(closest, side) : side;
  const columns = Math.floor((prepared.width - side) / stride) + 1;
  const rows = Math.floor((prepared.height - side) / stride) + 1;
  if (columns < 1 || rows < 1) throw new Error("This photograph is smaller than one patch.");

  const cut = new Float32Array(columns * rows * visible);
  for (let at = 0; at < columns * rows; at++) {
    const [left, top] = [(at % columns) * stride, Math.floor(at / columns) * stride];
    copyPatch(prepared, left, top, side, cut.subarray(at * visible));
  }
  return {
    picture: await preparePicture(original, { ...settings, whitening: "none" }),
    patches: await applyPreparation({ visible, count: columns * rows, values: cut }, preparation),
    columns,
    rows,
    stride,
  };
}

/** A picture as training would cut it. An opened model's preparation outranks the settings. */
export function asInTraining(picture: Picture, settings: Settings, { spectrum }: Preparation) {
  return preparePicture(picture, { ...settings, whitening: spectrum ? "spectrum" : "none" });
}

/** Unrolls a square of the picture column by column, one channel after another. */
export function copyPatch(
  { width, height, channels, pixels }: Picture,
  left: number,
  top: number,
  side: number,
  into: Float32Array,
): void {
  let next = 0;
  for (let channel = 0; channel < channels; channel++) {
    for (let x = left; x < left + side; x++) {
      for (let y = top; y < top + side; y++)
        into[next++] = pixels[(channel * height + y) * width + x];
    }
  }
}
