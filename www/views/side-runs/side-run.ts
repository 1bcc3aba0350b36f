/** A short run beside the main one, for a cell of the map or as an experiment's reference. */

import type { Appearance, Judge } from "../../../lib/appearance.ts";
import { filterWeights } from "../../../lib/filter-weights.ts";
import { Training } from "../../../lib/training.ts";
import type { Dataset, HistoryPoint, Settings } from "../../../lib/types.ts";
import { type Mosaic, mosaic } from "../inspector/mosaics.ts";

export interface SideRunProgress {
  /** The first filters. */
  mosaic: Mosaic;
  history: HistoryPoint[];
  /** Null until the run has converged or used up its evaluations. */
  outcome: { theta: Float32Array; appearance: Appearance } | null;
}

export type OnProgress = (progress: SideRunProgress) => void | Promise<void>;

/** More would be too small to make out. */
export const FILTERS_SHOWN = 25;
const PROGRESS_EVERY_MS = 300;

/** Trains on this thread alone, and reports now and then. The last report has the outcome. */
export async function sideRun(
  dataset: Dataset,
  judge: Judge,
  settings: Settings,
  maxEvaluations: number,
  onProgress: OnProgress,
): Promise<void> {
  const { visible, tile, preparation } = dataset;
  const training = await Training.create(dataset, settings, { workers: 1, maxEvaluations });
  const history: HistoryPoint[] = [];
  const ended = () => training.stopReason !== null;
  try {
    while (!ended()) {
      const until = performance.now() + PROGRESS_EVERY_MS;
      while (!ended() && performance.now() < until) {
        const point = await training.advance();
        if (point) history.push(point);
      }
      const { model, units } = training;
      const filters = filterWeights(model, preparation);
      const shown = filters.subarray(0, FILTERS_SHOWN * visible);
      await onProgress({
        mosaic: mosaic(shown, visible, tile, { flat: units.collapsed }),
        history,
        outcome: ended()
          ? {
              theta: Float32Array.from(model.theta),
              appearance: judge(filters, units),
            }
          : null,
      });
    }
  } finally {
    training.dispose();
  }
}
