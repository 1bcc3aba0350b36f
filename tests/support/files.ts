/** Inputs for `readFiles`, from fixtures, the optional shared folder or memory. */

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles } from "../../lib/index.ts";

export const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));
export const SHARED = fileURLToPath(new URL("../../../shared/data", import.meta.url));
export const hasShared = existsSync(join(SHARED, "formats"));

export const inMemory = (name, bytes) => ({ name, size: bytes.length, bytes: async () => bytes });
export const onDisk = (...path) => inMemory(basename(join(...path)), readFileSync(join(...path)));
export const sample = (name) => onDisk(FIXTURES, "cases/inputs", name);
export const formatSample = (name) => onDisk(FIXTURES, "formats", name);

/** What a file holds, apart from how it was read. */
export async function sourceOf(input, options = {}) {
  const { provenance, ...source } = (await readFiles([input], options)).data.source;
  return source;
}

/** A float64 .npy file whose entry at an index is `valueAt(...index)`. */
export function npy(shape, valueAt) {
  const indices = shape.reduce(
    (all, side) => all.flatMap((index) => Array.from({ length: side }, (_, at) => [...index, at])),
    [[]],
  );
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape},), }`.padEnd(117);
  const values = Float64Array.from(indices, (index) => valueAt(...index));
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1");
  return inMemory("array.npy", Buffer.concat([start, Buffer.from(values.buffer)]));
}

/** A repeatable value in [0, 1) for each index. */
export function noise(...index) {
  const wave = 43758.5453 * Math.sin(index.reduce((sum, at) => 131.7 * sum + at, 1));
  return wave - Math.floor(wave);
}

export function largestDifference(actual, expected) {
  if (actual.length !== expected.length) return Number.POSITIVE_INFINITY;
  return actual.reduce((most, value, at) => Math.max(most, Math.abs(value - expected[at])), 0);
}
