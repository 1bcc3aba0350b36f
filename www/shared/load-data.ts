/** For workers: from a handle to the source, and to the examples in training. */

import { prepare, resume } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import type { Dataset, SavedRun, Settings, Source, Tile } from "../../lib/types.ts";
import type { TrainingData } from "../run/messages.ts";
import type { PackedSource, SourceHandle } from "./source-handle.ts";

export function packSource(source: Source): PackedSource {
  if (source.kind === "examples") return { ...source, values: toBlob(source.values) };
  const images = source.images.map((image) => ({ ...image, pixels: toBlob(image.pixels) }));
  return { ...source, images };
}

export async function loadSource(handle: SourceHandle): Promise<Source> {
  if (handle.origin === "preset") return loadPresetSource(handle.preset);
  const { packed } = handle;
  if (packed.kind === "examples") return { ...packed, values: await fromBlob(packed.values) };
  const images = packed.images.map(async (image) => ({
    ...image,
    pixels: await fromBlob(image.pixels),
  }));
  return { ...packed, images: await Promise.all(images) };
}

/** A scaling that the user has chosen for these files outranks what the model remembers. */
export function resumeOn(
  run: SavedRun,
  handle: SourceHandle,
  source: Source,
  changes: Partial<Settings> = {},
  onProgress?: (share: number) => void,
) {
  const isBundled = handle.origin === "preset";
  return resume(run, source, {
    changes: isBundled ? { ...changes, preset: handle.preset } : changes,
    useSourceScaling: !isBundled && !!handle.reading.choices.scaling,
    onProgress,
  });
}

/** What fixes a set of examples. */
export type DataRequest = Pick<TrainingData, "source" | "settings"> & Partial<TrainingData>;

/** Given a run's `TrainingData`, exactly the examples that the page trains on. */
export async function loadDataset(data: DataRequest, source?: Source): Promise<Dataset> {
  const { settings, preparation, verbatim } = data;
  source ??= await loadSource(data.source);
  const dataset = await prepare(source, settings, { preparation, verbatim });
  return { ...dataset, tile: exampleTile({ kind: source.kind, tile: data.tile ?? dataset.tile }) };
}

/** Patches are always cut column by column, whichever way a model's filters run. */
export function exampleTile({ kind, tile }: Pick<TrainingData, "kind" | "tile">): Tile {
  return kind === "images" ? { ...tile, order: "columns" } : tile;
}

function toBlob(values: Float32Array): Blob {
  return new Blob([values as Float32Array<ArrayBuffer>]);
}

async function fromBlob(blob: Blob): Promise<Float32Array> {
  return new Float32Array(await blob.arrayBuffer());
}
