/** A model's filters as pixels, the same on the page and in the command. */

import { filterWeights } from "./model.ts";
import { drawTiles, type Raster, type TileOptions, tileLayout } from "./tiles.ts";
import type { Checkpoint, Dataset } from "./types.ts";

type Appearance = Pick<Dataset, "tile" | "preparation">;

/** Saved filters are enlarged by whole pixels until the picture is about this wide. */
const PICTURE_WIDTH = 1000;

export function drawFilters(
  { model, units }: Checkpoint,
  { tile, preparation }: Appearance,
  options: TileOptions,
): Raster {
  const weights = filterWeights(model, preparation);
  return drawTiles(weights, model.visible, tile, { ...options, flat: units.collapsed });
}

/** The picture of the filters that is saved as a PNG. */
export function filtersPicture(checkpoint: Checkpoint, data: Appearance): Raster {
  const { width } = tileLayout(checkpoint.model.hidden, data.tile);
  const zoom = Math.max(1, Math.floor(PICTURE_WIDTH / width));
  const options = { zoom, gap: Math.ceil(zoom / 2), background: [255, 255, 255, 255] } as const;
  return drawFilters(checkpoint, data, options);
}
