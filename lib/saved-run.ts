/** A run in progress, as a model file or the browser saves it. */

import type { Dataset, SavedRun } from "./types.ts";

/** `elsewhere` is the run that this one goes on from, if that was trained on other data. */
export function savedRun(
  { model, settings, history }: Pick<SavedRun, "model" | "settings" | "history">,
  data: Pick<Dataset, "tile" | "preparation" | "fingerprint" | "provenance">,
  elsewhere?: SavedRun,
): SavedRun {
  // A model that has only been evaluated on these examples still remembers its own.
  const isUntrained = elsewhere?.history.at(-1)?.iteration === history.at(-1)?.iteration;
  const { tile, fingerprint, provenance } = elsewhere && isUntrained ? elsewhere : data;
  const { preparation } = data;
  return { model, settings, tile, preparation, history, fingerprint, provenance };
}
