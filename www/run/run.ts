/** One run as the page knows it. It outlives its worker, so it can be saved or taken up again. */

import type { HistoryPoint, SavedRun, Settings } from "../../lib/types.ts";
import type { TrainingData } from "../session.ts";
import type { Batch, Frame, Opened, OpenRequest } from "./messages.ts";
import { Timeline } from "./timeline.ts";

/** Where a run came from, as far as the page must remember. */
export interface Origin {
  /** From a model file. */
  opened?: boolean;
  /** From the browser's storage. */
  stored?: { id: string; revision: string };
  /** Time spent on it before. */
  seconds?: number;
  converged?: boolean;
}

/** A request for a new run. */
export interface Plan extends OpenRequest, Origin {
  paused?: boolean;
}

/** What runs on the same examples and worker share. */
export interface Setup extends Pick<Opened, "samples" | "build" | "workers"> {
  data: TrainingData;
  /** Whether the preparation came with a saved model, instead of being fitted to these examples. */
  inherited: boolean;
}

export class Run {
  readonly setup: Setup;
  readonly timeline: Timeline;
  readonly origin: Origin;
  /** Those of `frame`. */
  settings: Settings;
  frame: Frame;
  evaluations = 0;
  converged = false;
  /** Time spent computing; waiting for the next frame is left out. */
  seconds: number;
  private timed = { steps: 0, seconds: 0 };

  constructor(setup: Setup, timeline: Timeline, settings: Settings, frame: Frame, origin: Origin) {
    this.setup = setup;
    this.timeline = timeline;
    this.settings = settings;
    this.frame = frame;
    this.origin = origin;
    this.seconds = origin.seconds ?? 0;
  }

  /** `settings` are those that the batch was computed with. */
  add(batch: Batch, settings: Settings): void {
    for (const snapshot of batch.snapshots) this.timeline.add(snapshot);
    if (batch.frame) this.frame = batch.frame;
    if (batch.frame || batch.converged) this.settings = settings;
    this.evaluations = batch.evaluations;
    this.converged = batch.converged;
    this.seconds += batch.seconds;
    this.timed.seconds += batch.seconds;
    this.timed.steps += batch.snapshots.filter(({ point }) => point.event === "step").length;
  }

  /** Another run on the same examples: from a point of this one, or with no past. */
  successor(from: HistoryPoint | undefined, settings: Settings, frame: Frame): Run {
    const timeline = from ? this.timeline.until(from) : new Timeline();
    const origin = from ? { opened: this.origin.opened, seconds: this.seconds } : {};
    return new Run(this.setup, timeline, settings, frame, origin);
  }

  get iterationsPerSecond(): number | null {
    return this.timed.steps > 0 ? this.timed.steps / this.timed.seconds : null;
  }

  /** The run up to `frame`, in the form of a model file. */
  saved(frame = this.frame): SavedRun {
    const { tile, preparation } = this.setup.data;
    const { model, point } = frame.moment;
    const { lambda, beta, rho } = point;
    const timeline = frame === this.frame ? this.timeline : this.timeline.until(point);
    const settings = { ...this.settings, lambda, beta, rho };
    return { model, settings, tile, preparation, history: [...timeline.points] };
  }
}

/** The part of a plan that takes a saved run up again. */
export function resumption({ model, settings, tile, preparation, history }: SavedRun) {
  return { theta: model.theta, settings, tile, preparation, history };
}
