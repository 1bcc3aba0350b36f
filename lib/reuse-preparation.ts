/** A saved model meets data again: its own, or other data. */

import type { Cost, ExampleSource, Preparation, Source } from "./types.ts";

/**
 * The part of a model's preparation that suits `source`, which may be stored differently from the
 * data that the model was trained on: as bytes, or normalised already. Undefined if none does.
 */
export function reusePreparation(saved: Preparation, source: Source): Preparation | undefined {
  const scaling = source.kind === "examples" ? source.scaling : saved.zca ? "unit" : "normalise";
  if (scaling === "normalise" && saved.clip === null && !saved.zca) return undefined;
  return {
    spectrum: saved.spectrum,
    divisor: scaling === "bytes" ? 255 : 1,
    clip: scaling === "normalise" ? saved.clip : null,
    zca: saved.zca,
  };
}

/**
 * Whether these examples have been through the model's ZCA already, as its saved training matrix
 * has. They are then no pixels, and their mean is zero instead of the mean patch.
 */
export function isDecorrelated(source: Source, { clip, zca }: Preparation): boolean {
  if (source.kind === "images" || source.scaling !== "normalise") return false;
  if (clip !== null || zca?.mean.length !== source.visible) return false;
  const mean = meanExample(source);
  return norm(mean) < norm(mean.map((value, at) => value - zca.mean[at])) / 2;
}

/** The squared error depends on θ and the examples alone; the margin covers f32 and other builds. */
export function sameError(a: Cost, b: Cost): boolean {
  return Math.abs(a.reconstruction - b.reconstruction) <= 1e-4 * b.reconstruction;
}

function meanExample({ visible, count, values }: ExampleSource): Float64Array {
  const sums = new Float64Array(visible);
  for (let start = 0; start < values.length; start += visible) {
    for (let at = 0; at < visible; at++) sums[at] += values[start + at];
  }
  return sums.map((sum) => sum / count);
}

function norm(values: Float64Array): number {
  return Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
}
