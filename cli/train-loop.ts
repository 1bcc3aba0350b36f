/** Drives one run until it ends, runs out of evaluations or is interrupted. */

import { setImmediate } from "node:timers/promises";
import { formatCost, formatCount, formatEvaluations } from "../lib/format.ts";
import { appendPoint } from "../lib/history.ts";
import { Training } from "../lib/training.ts";
import type {
  Checkpoint,
  Dataset,
  HistoryPoint,
  PresetName,
  SavedRun,
  Settings,
  Source,
  StopReason,
} from "../lib/types.ts";
import { keepShowing, progress } from "./terminal.ts";

export interface Plan {
  dataset: Dataset;
  settings: Settings;
  theta?: Float64Array;
  history: HistoryPoint[];
  /** The run that this one goes on from, if that was trained on other data. */
  elsewhere?: SavedRun;
  /** Where the dataset came from, if that has more examples. Otherwise its memory is let go. */
  larger?: Source;
  /** The preset whose own data this is. */
  bundled?: PresetName;
}

export interface Outcome extends Checkpoint {
  /** With that of the run that this one went on from. */
  history: HistoryPoint[];
  /** Counted from the start of this command. */
  iterations: number;
  evaluations: number;
  stop: StopReason | "interrupted";
  build: string;
  workers: number;
}

interface Limits {
  maxEvaluations?: number;
  workers?: number;
  /** Whether to go on from `settled`. */
  converge?: boolean;
  signal: AbortSignal;
}

export async function runTraining(plan: Plan, limits: Limits): Promise<Outcome> {
  const { maxEvaluations, workers, converge, signal } = limits;
  const { dataset, settings, theta } = plan;
  const history = [...plan.history];
  const { iteration = 0, evaluations = 0 } = history.at(-1) ?? {};
  const options = { theta, history, workers, maxEvaluations };
  const training = await Training.create(dataset, settings, options);
  const used = () => training.evaluations - Math.ceil(evaluations);
  const show = () => progress(describeProgress(training.point, used(), maxEvaluations));
  const endProgress = keepShowing(show);
  try {
    // Never interrupted, so that there is always something to save.
    const first = await training.step();
    if (!first) throw new Error("The cost of this model could not be computed.");
    appendPoint(history, first);
    // A large θ takes time to copy, so only one with an exact cost is kept.
    let exact = first.estimate ? null : training.checkpointAt(first);

    while (!training.stopReason && !signal.aborted) {
      show();
      const point = await training.advance(signal);
      if (point) history.push(point);
      if (point && !point.estimate) exact = training.checkpointAt(point);
      if (converge && training.stopReason === "settled") training.goOn();
      // Signals are only delivered between turns of the event loop.
      await setImmediate();
    }
    if (!exact || training.point?.estimate) {
      const estimated = training.checkpointAt(training.point ?? first);
      const last = (await training.measure(estimated)) ?? estimated;
      history.splice(-1, 1, last.point);
      // Batches stir a trained model up before they improve it, and must not leave it so.
      if (!exact || last.point.total < exact.point.total) exact = last;
      const { evaluations } = exact.point;
      history.length = history.findLastIndex((point) => point.evaluations <= evaluations) + 1;
    }
    return {
      ...exact,
      history,
      iterations: exact.point.iteration - iteration,
      evaluations: Math.min(Math.ceil(used()), maxEvaluations ?? Number.POSITIVE_INFINITY),
      stop: training.stopReason ?? "interrupted",
      build: training.build,
      workers: training.workers,
    };
  } finally {
    endProgress();
    training.dispose();
  }
}

function describeProgress(point: HistoryPoint | null, used: number, most?: number): string {
  if (!point) return "Finding the cost at the start";
  const limit = most === undefined ? "" : ` of at most ${formatCount(most)}`;
  return `Evaluation ${formatEvaluations(used)}${limit}: cost ${formatCost(point.total, point)}`;
}
