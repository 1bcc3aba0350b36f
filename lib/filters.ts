/** A model's filters as pixels, the same on the page and in the command. */

import { drawTiles, type Raster, type TileOptions } from "./tiles.ts";
import type { Checkpoint, Tile } from "./types.ts";

/** `weights` is what `filterWeights` gives. */
export function drawFilters(
  weights: Float32Array,
  { model, units }: Checkpoint,
  tile: Tile,
  options: TileOptions,
): Raster {
  return drawTiles(weights, model.visible, tile, { ...options, flat: units.collapsed });
}
