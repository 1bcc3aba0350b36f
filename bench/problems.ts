/** The problems that every contestant gets. Each worker makes its own, identical, copy. */

import { readAsset } from "../lib/asset.ts";
import type { Examples, Penalties, Shape } from "../lib/types.ts";
import classic from "../tests/fixtures/reference/training.json";

export interface Problem {
  shape: Shape;
  penalties: Penalties;
  examples: Examples;
  theta: Float64Array;
}

export const STARTS = classic.patches.map(({ start }) => start);

/** A run has reached the classic result when its cost is at most 0.1% above it. */
export const TOLERANCE = 1.001;

export function classicTarget(start: number | "digits"): number {
  return TOLERANCE * (start === "digits" ? classic.digits : classic.patches[start]).cost;
}

const NPY_HEADER = 128;

/** The exercise: the reference patches, `copies` times over, from one of the reference starts. */
export async function exercise(start = 0, copies = 1): Promise<Problem> {
  const [patches, starts] = await Promise.all([
    readAsset(new URL("../tests/fixtures/reference/patches.npy", import.meta.url), "the patches"),
    readAsset(new URL("../tests/fixtures/reference/starts.npy", import.meta.url), "the starts"),
  ]);
  const [visible, stored, parameters] = [64, 10_000, 3289];
  const rows = new Float32Array(patches.buffer, NPY_HEADER);
  const count = stored * copies;
  const values = new Float32Array(visible * count).map(
    (_, i) => rows[(i % visible) * stored + (Math.floor(i / visible) % stored)],
  );
  return {
    shape: { visible, hidden: 25, decoder: "sigmoid" },
    penalties: { lambda: 1e-4, beta: 3, rho: 0.01 },
    examples: { visible, count, values },
    theta: new Float64Array(starts.buffer, NPY_HEADER).slice(
      start * parameters,
      (start + 1) * parameters,
    ),
  };
}
