/** What a saved run remembers of its data. */

import { completed, trainingSettingsOf } from "./settings.ts";
import type { Dataset, Provenance, SavedRun } from "./types.ts";

export const REORDERED =
  "The model’s pixels ran in the other order (by columns or by rows), so its weights were reordered to fit these examples.";

/** `elsewhere` is the run that this one goes on from, if that was trained on other data. */
export function savedRun(
  { model, settings, history }: Pick<SavedRun, "model" | "settings" | "history">,
  data: Pick<Dataset, "tile" | "preparation" | "fingerprint" | "provenance">,
  elsewhere?: SavedRun,
): SavedRun {
  // A model that has only been evaluated on these examples is still the model of its own.
  if (elsewhere && elsewhere.history.at(-1)?.iteration === history.at(-1)?.iteration) {
    return { ...elsewhere, settings: { ...elsewhere.settings, ...trainingSettingsOf(settings) } };
  }
  const { tile, preparation, fingerprint, provenance } = data;
  return { model, settings, tile, preparation, history, fingerprint, provenance };
}

/** A run that a program has put together itself. */
export function completedRun(run: SavedRun): SavedRun {
  return run?.settings ? { ...run, settings: completed(run.settings) } : run;
}

/** Whether any of the files that gave a source is one of the run's own. */
export function hasOwnFiles(run?: Pick<SavedRun, "provenance">, source?: Provenance): boolean {
  return !!run?.provenance?.files.some((file) => source?.files.includes(file));
}
