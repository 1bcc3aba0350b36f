/** One thread's shard of the examples, evaluated in slices so that it can be interrupted. */

import type { Examples, HistoryPoint, Shape } from "../types.ts";
import type { Shard, Trainer } from "../wasm/engine.js";
import type { Engine } from "../wasm.ts";

/** A pass gives null if it was interrupted. */
export interface Passes {
  encode(theta: Float64Array): Promise<Float64Array | null>;
  backpropagate(sparsitySlopes: Float64Array): Promise<Float64Array | null>;
}

/** The other threads, as mini-batches use them. */
export interface Helpers {
  count: number;
  giveOut(parts: Float32Array[]): void;
  /** Of the parts that were given out last. */
  sums(): Promise<Float32Array[]>;
}

/** How long the thread may go without hearing messages. */
const DEAF_MS = 3;

export class SlicedShard implements Passes {
  readonly #shard: Shard;
  /** Each pass has its own number, and ends early once that is no longer the latest. */
  #pass = 0;
  #deafUntil = 0;

  /** With `share`, the passes go over only so many of the examples. */
  constructor(engine: Engine, shape: Shape, examples: Examples, share?: number) {
    this.#shard = new engine.Shard(shape, examples, share);
  }

  encode(theta: Float64Array): Promise<Float64Array | null> {
    this.#shard.load(theta);
    return this.#inSlices("encode", () => this.#shard.activity());
  }

  backpropagate(sparsitySlopes: Float64Array): Promise<Float64Array | null> {
    this.#shard.beginBackpropagation(sparsitySlopes);
    return this.#inSlices("backpropagate", () => this.#shard.sums());
  }

  evaluatePart(part: Float32Array): Float32Array {
    return this.#shard.evaluatePart(part);
  }

  /**
   * Gives the next point, or null if the batches end first or are interrupted. Some work comes
   * before any pause, so that the model moves even under a stream of interruptions.
   */
  async workOnBatches(trainer: Trainer, helpers: Helpers): Promise<HistoryPoint | null> {
    const pass = ++this.#pass;
    do {
      const { count, giveOut } = helpers;
      const point = trainer.workOnBatches(this.#shard, this.#deafUntil, count, giveOut);
      if (point) return point;
      if (trainer.ask() === "parts") {
        const sums = await helpers.sums();
        if (pass === this.#pass) trainer.takeBackParts(sums);
      } else if (this.#mustListen()) {
        await this.#listen();
      }
    } while (pass === this.#pass && typeof trainer.ask() === "string");
    return null;
  }

  interrupt(): void {
    this.#pass++;
  }

  dispose(): void {
    this.interrupt();
    this.#shard.free();
  }

  async #inSlices(
    work: "encode" | "backpropagate",
    result: () => Float64Array,
  ): Promise<Float64Array | null> {
    const pass = ++this.#pass;
    const blocks = this.#shard.blockCount;
    for (let block = 0; block < blocks; ) {
      if (this.#mustListen()) await this.#listen();
      if (pass !== this.#pass) return null;
      block = this.#shard[work](block, this.#deafUntil);
    }
    return result();
  }

  /** Whether messages have had to wait for long enough. */
  #mustListen(): boolean {
    return performance.now() > this.#deafUntil;
  }

  async #listen(): Promise<void> {
    await nextTask();
    this.#deafUntil = performance.now() + DEAF_MS;
  }
}

/** A timer would do, but browsers delay timers, by up to a minute in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
