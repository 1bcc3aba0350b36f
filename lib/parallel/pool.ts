/**
 * Shares the examples between this thread and some workers. They exchange messages only, since
 * shared memory needs headers that static hosts cannot set.
 */

import { transfer } from "comlink";
import { sliceExamples } from "../model.ts";
import type { Examples, HistoryPoint, Shape } from "../types.ts";
import type { Trainer } from "../wasm/engine.js";
import type { Engine } from "../wasm.ts";
import { connect, type WorkerClient } from "../worker/client.ts";
import { type Passes, SlicedShard } from "./sliced-shard.ts";
import { coreCount, spawn } from "./spawn.ts";
import type { ShardWorker } from "./worker.ts";

/** Weights × examples that make a worker worth its start and its messages. */
const WORK_PER_WORKER = 8e7;
/** θ and the gradient travel to and from each worker, which pays only over many examples. */
const EXAMPLES_PER_WORKER = 500;
const MAX_WORKERS = 8;

/** How many threads the problem gains from, counting this one. */
export function bestPoolSize({ visible, hidden }: Shape, examples: number): number {
  const cores = coreCount();
  // From three cores on, one is left for the page.
  const spare = cores > 2 ? cores - 1 : cores;
  const byWork = (visible * hidden * examples) / WORK_PER_WORKER;
  const size = Math.min(MAX_WORKERS, spare, byWork, examples / EXAMPLES_PER_WORKER);
  return Math.max(1, Math.floor(size));
}

export class ShardPool {
  /** This thread's. It holds the other shares too, for mini-batches to draw on. */
  readonly #own: SlicedShard;
  readonly #workers: WorkerClient<ShardWorker>[];
  /** They outlast an interruption, so that a pause changes nothing in a run. */
  #partSums: Promise<Float32Array[]> = Promise.resolve([]);

  private constructor(own: SlicedShard, workers: WorkerClient<ShardWorker>[]) {
    this.#own = own;
    this.#workers = workers;
  }

  static async start(
    engine: Engine,
    shape: Shape,
    examples: Examples,
    size: number,
  ): Promise<ShardPool> {
    const boundary = (index: number) => Math.round((index * examples.count) / size);
    // The engine has taken any list of numbers, but only a typed array has views.
    const all =
      examples.values instanceof Float32Array
        ? examples.values
        : Float32Array.from(examples.values);
    const part = (index: number) =>
      sliceExamples(
        { ...examples, values: all },
        boundary(index),
        boundary(index + 1) - boundary(index),
      );
    const workers = Array.from({ length: size - 1 }, () => connect<ShardWorker>(spawn()));
    try {
      await Promise.all(
        workers.map((worker, index) => {
          const shard = part(index + 1);
          const values = shard.values.slice();
          const handed = transfer({ ...shard, values }, [values.buffer]);
          return worker.call.start(engine.module, engine.build, shape, handed);
        }),
      );
      return new ShardPool(new SlicedShard(engine, shape, examples, boundary(1)), workers);
    } catch (error) {
      for (const worker of workers) worker.stop();
      throw error;
    }
  }

  get size(): number {
    return this.#workers.length + 1;
  }

  /** Each member's result, always in the same order, or null if the pass was interrupted. */
  async run(pass: keyof Passes, input: Float64Array): Promise<Float64Array[] | null> {
    // The workers get their messages before this thread starts on its own shard.
    const members: Passes[] = [...this.#workers.map((worker) => worker.call), this.#own];
    const results = await Promise.all(members.map((member) => member[pass](input)));
    return results.every((result) => result !== null) ? results : null;
  }

  /** Gives the next point, or null if the mini-batches end first or are interrupted. */
  workOnBatches(trainer: Trainer): Promise<HistoryPoint | null> {
    const evaluate = (part: Float32Array, index: number) =>
      this.#workers[index].call.evaluatePart(transfer(part, [part.buffer]));
    return this.#own.workOnBatches(trainer, {
      count: this.#workers.length,
      giveOut: (parts) => {
        this.#partSums = Promise.all(parts.map(evaluate));
        // After a change of the run, nobody waits for them.
        this.#partSums.catch(() => {});
      },
      sums: () => this.#partSums,
    });
  }

  interrupt(): void {
    this.#own.interrupt();
    // A dead worker is reported by the next pass.
    for (const worker of this.#workers) worker.call.interrupt().catch(() => {});
  }

  dispose(): void {
    this.#own.dispose();
    for (const worker of this.#workers) worker.stop();
  }
}
