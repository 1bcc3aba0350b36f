/** Our side of each measurement, through the library. */

import { loadPresetSource, prepare, presetSettings, Training } from "../../lib/index.ts";
import type { TrainingOptions } from "../../lib/training.ts";
import type { Dataset, HistoryPoint, Model, Settings, Source } from "../../lib/types.ts";

export type Changes = Partial<Settings> & Pick<Settings, "preset">;

export interface Problem {
  source: Source;
  settings: Settings;
  data: Dataset;
}

export async function problemOf(changes: Changes, given?: Source): Promise<Problem> {
  const settings = { ...presetSettings(changes.preset), ...changes };
  const source = given ?? (await loadPresetSource(changes.preset));
  return { source, settings, data: await prepare(source, settings) };
}

/** The time runs from `Training.create` to the model, and so includes the last exact evaluation. */
export async function train(
  { data, settings }: Problem,
  options: TrainingOptions = {},
): Promise<{ ms: number; model: Model; point: HistoryPoint }> {
  const start = performance.now();
  const training = await Training.create(data, settings, options);
  try {
    while (await training.step());
    const { model, point } = training;
    return { ms: performance.now() - start, model, point: point as HistoryPoint };
  } finally {
    training.dispose();
  }
}
