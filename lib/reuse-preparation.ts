import type { Preparation, Source } from "./types.ts";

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
