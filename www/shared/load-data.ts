/** For workers: from a handle to the source, and to the examples in training. */

import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import type { Dataset, Preparation, Source } from "../../lib/types.ts";
import type { TrainingData } from "../session.ts";
import type { PackedSource, SourceHandle } from "./source-handle.ts";

export function packSource(source: Source): PackedSource {
  if (source.kind === "examples") return { ...source, values: toBlob(source.values) };
  const images = source.images.map((image) => ({ ...image, pixels: toBlob(image.pixels) }));
  return { kind: "images", images };
}

export async function loadSource(handle: SourceHandle): Promise<Source> {
  if (handle.origin === "preset") return loadPresetSource(handle.preset);
  const { packed } = handle;
  if (packed.kind === "examples") return { ...packed, values: await fromBlob(packed.values) };
  const images = packed.images.map(async (image) => ({
    ...image,
    pixels: await fromBlob(image.pixels),
  }));
  return { kind: "images", images: await Promise.all(images) };
}

/** What fixes a set of examples. */
export type DataRequest = Pick<TrainingData, "source" | "settings"> & { preparation?: Preparation };

/** Given a run's `TrainingData`, exactly the examples that the page trains on. */
export async function loadDataset({
  source,
  settings,
  preparation,
}: DataRequest): Promise<Dataset> {
  return prepare(await loadSource(source), settings, { preparation });
}

function toBlob(values: Float32Array): Blob {
  return new Blob([values as Float32Array<ArrayBuffer>]);
}

async function fromBlob(blob: Blob): Promise<Float32Array> {
  return new Float32Array(await blob.arrayBuffer());
}
