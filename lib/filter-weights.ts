/** A model's filters on a thread that has loaded either module, as numbers or as a saved picture. */

import { filesNow } from "./files/load.ts";
import { drawFilters } from "./filters.ts";
import { type Raster, tileLayout } from "./tiles.ts";
import type { Checkpoint, Dataset, Model, Preparation } from "./types.ts";
import { engineIfLoaded } from "./wasm.ts";

/** Saved filters are enlarged by whole pixels until the picture is about this wide. */
const PICTURE_WIDTH = 1000;

/** What each unit computes on unwhitened pixels: h rows of v, W1·ZCA where there is a ZCA. */
export function filterWeights(model: Model, preparation: Preparation): Float32Array {
  return (engineIfLoaded() ?? filesNow()).filterWeights(model, preparation);
}

/** The picture of the filters that is saved as a PNG. */
export function filtersPicture(
  checkpoint: Checkpoint,
  data: Pick<Dataset, "tile" | "preparation">,
): Raster {
  const { width } = tileLayout(checkpoint.model.hidden, data.tile);
  const zoom = Math.max(1, Math.floor(PICTURE_WIDTH / width));
  const options = { zoom, gap: Math.ceil(zoom / 2), background: [255, 255, 255, 255] } as const;
  return drawFilters(
    filterWeights(checkpoint.model, data.preparation),
    checkpoint,
    data.tile,
    options,
  );
}
