/** The animation loop: it grants the worker iterations and records what comes back. */

import type { Settings } from "../../lib/types.ts";
import type { WorkerClient } from "../../lib/worker/client.ts";
import type { Pace } from "../session.ts";
import { differ } from "./comparisons.ts";
import type { Start } from "./messages.ts";
import { nextFrame } from "./next-frame.ts";
import { Pacer, rateOf } from "./pacer.ts";
import type { Run } from "./run.ts";
import type { TrainerApi } from "./trainer.worker.ts";

export type Trainer = WorkerClient<TrainerApi>;

/** Read anew before each batch, so the latest wish wins and none is queued. */
export interface Wishes {
  settings: Settings;
  pace: Pace;
  /** `answer` evaluates changed settings but takes no step of its own accord. */
  mode: "train" | "answer" | "wait";
}

export interface LoopOwner {
  wishes(): Wishes;
  progressed(): void;
  rested(): void;
  failed(error: unknown): void;
}

export class TrainingLoop {
  readonly trainer: Trainer;
  run: Run;
  busy = false;
  private readonly owner: LoopOwner;
  private readonly pacer = new Pacer(performance.now());
  /** Whether the run is still as it left its random start. */
  private fresh: boolean;
  private pendingStart: Start | null = null;
  private stepsOwed = 0;
  private endWait = () => {};

  constructor(trainer: Trainer, run: Run, fresh: boolean, owner: LoopOwner) {
    this.trainer = trainer;
    this.run = run;
    this.fresh = fresh;
    this.owner = owner;
  }

  /** Begins a new run on the same examples. It replaces `run` when its first point arrives. */
  restart(start: Start): void {
    this.pendingStart = start;
    this.stepsOwed = 0;
  }

  step(): void {
    this.stepsOwed++;
  }

  /** Whether the newest result still lacks a restart or a change of settings. */
  get behind(): boolean {
    const { settings } = this.owner.wishes();
    return this.pendingStart !== null || differ(settings, this.run.settings, "training");
  }

  /** To be called after any change of wishes. */
  wake(): void {
    if (!this.busy) {
      if (this.hasWork()) void this.work();
      return;
    }
    this.endWait();
    // Should the worker be dead, the batch in flight reports it.
    if (this.behind || !this.hasWork()) this.trainer.call.interrupt().catch(() => {});
  }

  private hasWork(): boolean {
    const { mode } = this.owner.wishes();
    if (mode === "wait") return false;
    return this.behind || (!this.run.converged && (mode === "train" || this.stepsOwed > 0));
  }

  private async work(): Promise<void> {
    this.busy = true;
    try {
      while (this.hasWork()) {
        const points = this.grant();
        if (points > 0) await this.advance(points);
        else await this.wait();
      }
      this.stepsOwed = 0;
      this.busy = false;
      this.owner.rested();
    } catch (error) {
      this.busy = false;
      this.owner.failed(error);
    }
  }

  private grant(): number {
    const { mode, pace } = this.owner.wishes();
    if (this.pendingStart) return 1;
    if (this.behind) this.fresh = false;
    if (mode !== "train") return 1;
    const watched = this.fresh && !document.hidden;
    const rate = rateOf(pace, watched ? this.run.frame.moment.point.iteration : null);
    return Math.max(this.pacer.due(rate, performance.now()), this.behind ? 1 : 0);
  }

  private wait(): Promise<void> {
    return new Promise((resolve) => {
      this.endWait = resolve;
      void nextFrame().then(resolve);
    });
  }

  private async advance(points: number): Promise<void> {
    const { settings } = this.owner.wishes();
    const start = this.pendingStart;
    const restart = start ?? undefined;
    const batch = await this.trainer.call.advance({ settings, points, restart });
    if (start) {
      if (!batch.frame) return;
      this.run = this.run.successor(start.history?.at(-1), settings, batch.frame);
      this.fresh = !start.theta;
      if (this.pendingStart === start) this.pendingStart = null;
    }
    this.run.add(batch, settings);
    const steps = batch.snapshots.filter(({ point }) => point.event === "step").length;
    this.stepsOwed = Math.max(0, this.stepsOwed - steps);
    this.pacer.spend(batch.snapshots.length);
    this.owner.progressed();
  }
}
