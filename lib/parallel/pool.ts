/**
 * Shares a run's work between this thread and some workers. They exchange messages only, since
 * shared memory needs headers that static hosts cannot set.
 */

import { transfer } from "comlink";
import { Slicer } from "../slicer.ts";
import type { Examples, HistoryPoint, Model, Penalties, Shape } from "../types.ts";
import type { Measured, Trainer } from "../wasm/engine.js";
import type { Engine } from "../wasm.ts";
import { connect, type WorkerClient } from "../worker/client.ts";
import { coreCount, spawn } from "./spawn.ts";
import type { HelperApi } from "./worker.ts";

/** Weights × examples that make a worker worth its start and its messages. */
const WORK_PER_WORKER = 8e7;
/** θ and the gradient travel to and from each worker, which pays only over many examples. */
const EXAMPLES_PER_WORKER = 500;
const MAX_WORKERS = 8;

/** How many threads the problem gains from, counting this one. */
export function bestPoolSize({ visible, hidden }: Shape, examples: number): number {
  const cores = coreCount();
  // From three cores on, a browser leaves one for the page.
  const spare = cores > 2 && typeof Worker === "function" ? cores - 1 : cores;
  const byWork = (visible * hidden * examples) / WORK_PER_WORKER;
  const size = Math.min(MAX_WORKERS, spare, byWork, examples / EXAMPLES_PER_WORKER);
  return Math.max(1, Math.floor(size));
}

type Helper = WorkerClient<HelperApi>;
export type BatchWork = Trainer["workOnDictionary"];

/** What each kind of model does with its threads. Its jobs give null if they are interrupted. */
export abstract class Pool {
  protected readonly slicer = new Slicer();
  protected readonly trainer: Trainer;
  protected readonly helpers: Helper[];
  /** They outlast an interruption, so that a pause changes nothing in a run. */
  #partSums: Promise<Float32Array[]> = Promise.resolve([]);

  constructor(trainer: Trainer, size: number) {
    this.trainer = trainer;
    this.helpers = Array.from({ length: size - 1 }, () => connect<HelperApi>(spawn()));
  }

  abstract start(engine: Engine, shape: Shape, examples: Examples): Promise<void>;

  /** An evaluation, or the mini-batches up to their next point. */
  abstract advance(stopped: AbortSignal): Promise<HistoryPoint | null>;

  /** The cost of a model on all the examples. It leaves the run as it is. */
  abstract measure(
    model: Model,
    penalties: Penalties,
    stopped: AbortSignal,
  ): Promise<Measured | null>;

  get size(): number {
    return this.helpers.length + 1;
  }

  interrupt(): void {
    this.slicer.interrupt();
    // A dead worker is reported by the next pass.
    for (const helper of this.helpers) helper.call.interrupt().catch(() => {});
  }

  dispose(): void {
    this.slicer.interrupt();
    for (const helper of this.helpers) helper.stop();
  }

  /**
   * Gives the next point, or null if the batches end first. Some work comes before any pause, so
   * that the model moves even under a stream of interruptions.
   */
  protected async workOnBatches(work: BatchWork): Promise<HistoryPoint | null> {
    const { trainer, slicer } = this;
    const goesOn = slicer.begin();
    do {
      const point = work(slicer.deadline, this.helpers.length, (parts) => this.#giveOut(parts));
      if (point) return point;
      if (trainer.ask() === "parts") {
        const sums = await this.#partSums;
        if (goesOn()) trainer.takeBackParts(sums);
      } else if (slicer.mustListen) {
        await slicer.listen();
      }
    } while (goesOn() && typeof trainer.ask() === "string");
    return null;
  }

  #giveOut(parts: Float32Array[]): void {
    const evaluate = (part: Float32Array, index: number) =>
      this.helpers[index].call.evaluatePart(transfer(part, [part.buffer]));
    this.#partSums = Promise.all(parts.map(evaluate));
    // After a change of the run, nobody waits for them.
    this.#partSums.catch(() => {});
  }
}
