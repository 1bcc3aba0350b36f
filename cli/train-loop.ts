/** Drives one run until it ends, runs out of evaluations or is interrupted. */

import { setImmediate } from "node:timers/promises";
import { formatCost, formatEvaluations } from "../lib/format.ts";
import { appendPoint } from "../lib/history.ts";
import { Training } from "../lib/training.ts";
import type {
  Checkpoint,
  Dataset,
  HistoryPoint,
  SavedRun,
  Settings,
  StopReason,
} from "../lib/types.ts";
import { progress } from "./terminal.ts";

export interface Plan {
  dataset: Dataset;
  settings: Settings;
  theta?: Float64Array;
  history: HistoryPoint[];
  /** The run that this one goes on from, if that was trained on other data. */
  elsewhere?: SavedRun;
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
  try {
    // Never interrupted, so that there is always something to save.
    const first = await training.step();
    if (!first) throw new Error("The cost of this model could not be computed.");
    appendPoint(history, first);
    let latest = training.checkpointAt(first);

    const used = () => training.evaluations - Math.ceil(evaluations);
    while (!training.stopReason && !signal.aborted) {
      const cost = formatCost(latest.point.total, latest.point);
      progress(`Evaluation ${formatEvaluations(used())}: cost ${cost}`);
      const point = await training.advance(signal);
      if (point) {
        history.push(point);
        latest = training.checkpointAt(point);
      }
      if (converge && training.stopReason === "settled") training.goOn();
      // Signals are only delivered between turns of the event loop.
      await setImmediate();
    }
    if (latest.point.estimate) {
      latest = (await training.measure(latest)) ?? latest;
      history.splice(-1, 1, latest.point);
    }
    return {
      ...latest,
      history,
      iterations: training.iteration - iteration,
      evaluations: Math.min(Math.ceil(used()), maxEvaluations ?? Number.POSITIVE_INFINITY),
      stop: training.stopReason ?? "interrupted",
      build: training.build,
      workers: training.workers,
    };
  } finally {
    training.dispose();
  }
}
