/** What a saved run remembers of its data. */

import type { Dataset, Provenance, SavedRun } from "./types.ts";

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

/** Whether any of the files that gave a source is one of the run's own. */
export function hasOwnFiles(run: SavedRun | undefined, source: Provenance | undefined): boolean {
  return !!run?.provenance?.files.some((file) => source?.files.includes(file));
}
