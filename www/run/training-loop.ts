/** The animation loop: it grants the worker iterations and records what comes back. */

import { applies, differ } from "../../lib/settings.ts";
import type { Settings } from "../../lib/types.ts";
import type { WorkerClient } from "../../lib/worker/client.ts";
import type { Start } from "./messages.ts";
import { type Pace, Pacer, rateOf } from "./pacer.ts";
import { type Run, stepsIn } from "./run.ts";
import type { TrainerApi } from "./trainer.worker.ts";

export type Trainer = WorkerClient<TrainerApi>;

/** All that training needs of a browser. */
export interface Environment {
  startTrainer(signal: AbortSignal): Trainer;
  nextFrame(): Promise<void>;
  isHidden(): boolean;
}

/** What the loop should do. It reads this before each batch, so the latest wins and none is queued. */
export interface Controls {
  settings: Settings;
  pace: Pace;
  /** `answer` evaluates changed settings and estimates, but takes no step of its own accord. */
  mode: "train" | "answer" | "wait";
}

export interface LoopListener {
  progressed(): void;
  rested(): void;
  failed(error: unknown): void;
}

export class TrainingLoop {
  busy = false;
  #controls: Controls;
  readonly #pacer = new Pacer(performance.now());
  #pendingStart: Start | null = null;
  #stepsOwed = 0;
  #goesOn = false;
  #endWait = () => {};

  constructor(
    readonly trainer: Trainer,
    public run: Run,
    /** Whether the run is still as it left its random start. */
    private fresh: boolean,
    private readonly environment: Environment,
    private readonly listener: LoopListener,
  ) {
    this.#controls = { settings: run.settings, pace: "max", mode: "wait" };
  }

  /** Begins a new run on the same examples. It replaces `run` when its first point arrives. */
  restart(start: Start): void {
    this.#pendingStart = start;
    this.#stepsOwed = 0;
    this.#goesOn = false;
  }

  /** Takes a run that has settled on to its minimum. */
  goOn(): void {
    this.#goesOn = this.run.settled;
  }

  step(): void {
    this.#stepsOwed++;
  }

  get isRestarting(): boolean {
    return this.#pendingStart !== null;
  }

  /** Whether the newest result still lacks a restart or a change of settings. */
  get behind(): boolean {
    const { settings } = this.#controls;
    return this.isRestarting || differ(settings, this.run.settings, "training");
  }

  follow(controls: Controls): void {
    this.#controls = controls;
    if (!this.busy) {
      if (this.#hasWork()) void this.#work();
      return;
    }
    this.#endWait();
    // Should the worker be dead, the batch in flight reports it.
    if (this.behind || !this.#hasWork()) this.trainer.call.interrupt().catch(() => {});
  }

  #hasWork(): boolean {
    const { mode } = this.#controls;
    return this.#trains() || (mode === "answer" && !!this.run.latest.point.estimate);
  }

  #trains(): boolean {
    const { mode } = this.#controls;
    if (mode === "wait") return false;
    const isUnfinished = !this.run.converged || this.#goesOn;
    return this.behind || (isUnfinished && (mode === "train" || this.#stepsOwed > 0));
  }

  async #work(): Promise<void> {
    this.busy = true;
    try {
      while (this.#hasWork()) {
        await (this.#trains() ? this.#train() : this.#correct());
      }
      this.#stepsOwed = 0;
      this.busy = false;
      this.listener.rested();
    } catch (error) {
      this.busy = false;
      this.listener.failed(error);
    }
  }

  #train(): Promise<void> {
    const points = this.#grant();
    return points > 0 ? this.#advance(points) : this.#wait();
  }

  async #correct(): Promise<void> {
    const { model, units, point } = this.run.latest;
    const exact = await this.trainer.call.exact({ model, units, point }, true);
    if (exact) this.run.correct(exact);
  }

  #grant(): number {
    const { mode, pace, settings } = this.#controls;
    if (this.#pendingStart) return 1;
    if (this.behind) this.fresh = false;
    if (mode !== "train") return 1;
    const watched = this.fresh && !this.environment.isHidden();
    const optimizer = applies("optimizer", settings) ? settings.optimizer : undefined;
    const rate = rateOf(pace, watched ? this.run.latest.point.iteration : null, optimizer);
    return Math.max(this.#pacer.due(rate, performance.now()), this.behind ? 1 : 0);
  }

  #wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#endWait = resolve;
      void this.environment.nextFrame().then(resolve);
    });
  }

  async #advance(points: number): Promise<void> {
    const { settings } = this.#controls;
    const restart = this.#pendingStart ?? undefined;
    const goOn = this.#goesOn && !this.behind;
    this.#goesOn = false;
    const batch = await this.trainer.call.advance({ settings, points, restart, goOn });
    if (restart) {
      if (!batch.latest) return;
      this.run = this.run.successor(restart.history?.at(-1), settings, batch);
      this.fresh = !restart.theta;
      if (this.#pendingStart === restart) this.#pendingStart = null;
    } else {
      this.run.add(batch, settings);
    }
    this.#stepsOwed = Math.max(0, this.#stepsOwed - stepsIn(batch));
    this.#pacer.spend(batch.checkpoints.length);
    this.listener.progressed();
  }
}
