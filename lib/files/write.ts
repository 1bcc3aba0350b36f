/** Files out: a saved run, its export, the training matrix and pictures. */

import { completedRun } from "../saved-run.ts";
import type { Examples, SavedRun } from "../types.ts";
import { loadFiles } from "./load.ts";
import { withFiles } from "./module.ts";
import type { ModelFormat, Rgba, SaeFolder, SaeZip } from "./types.ts";

type Bytes = Uint8Array<ArrayBuffer>;

export function writeRun(run: SavedRun, format: ModelFormat): Promise<Bytes> {
  return withFiles(
    "The model could not be saved",
    (files) => files.writeRun(completedRun(run), format) as Bytes,
  );
}

const NOT_EXPORTED = "The model could not be exported";

/** The files of the folder that SAELens and sparsify load. It throws for a KL model. */
export function writeSae(run: SavedRun): Promise<SaeFolder> {
  return withFiles(NOT_EXPORTED, (files) => files.writeSae(run));
}

/** That folder as one zip archive. */
export function writeSaeZip(run: SavedRun): Promise<SaeZip> {
  return withFiles(NOT_EXPORTED, (files) => files.writeSaeZip(run));
}

/** Throws unless `writeMatrix` takes these examples, which it does if they can be read again. */
export async function checkMatrix(examples: Examples): Promise<void> {
  (await loadFiles()).npyMatrixHeader(examples);
}

/** A float32 .npy file of the v×m matrix x. */
export async function writeMatrix(examples: Examples): Promise<Bytes> {
  // The values may take much of the memory there is, so they do not pass through the module's.
  const header = (await loadFiles()).npyMatrixHeader(examples);
  const { values } = examples;
  const bytes = new Uint8Array(header.length + values.length * Float32Array.BYTES_PER_ELEMENT);
  bytes.set(header);
  new Float32Array(bytes.buffer, header.length).set(values);
  return bytes;
}

export function writePng({ width, height, rgba }: Rgba): Promise<Bytes> {
  return withFiles(
    "The picture could not be saved",
    (files) => files.writePng(new Uint8Array(rgba), width, height) as Bytes,
  );
}
