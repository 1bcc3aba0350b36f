/** KL's threads: each holds a share of the examples, and an evaluation is two passes over them. */

import { transfer } from "comlink";
import { sliceExamples } from "../model.ts";
import type { Examples, HistoryPoint, Model, Penalties, Shape } from "../types.ts";
import type { Measured } from "../wasm/engine.js";
import type { Engine } from "../wasm.ts";
import { Pool } from "./pool.ts";
import { type Passes, SlicedShard } from "./sliced-shard.ts";

export class KlPool extends Pool {
  /** This thread's. It holds the other shares too, for mini-batches to draw on. */
  #own?: SlicedShard;

  async start(engine: Engine, shape: Shape, examples: Examples): Promise<void> {
    const boundary = (index: number) => Math.round((index * examples.count) / this.size);
    // The engine has taken any list of numbers, but only a typed array has views.
    const { values: given } = examples;
    const all = {
      ...examples,
      values: given instanceof Float32Array ? given : Float32Array.from(given),
    };
    await Promise.all(
      this.helpers.map((helper, index) => {
        const [first, end] = [boundary(index + 1), boundary(index + 2)];
        const share = sliceExamples(all, first, end - first);
        const values = share.values.slice();
        const handed = transfer({ ...share, values }, [values.buffer]);
        return helper.call.start(engine.module, engine.build, shape, handed);
      }),
    );
    this.#own = new SlicedShard(new engine.Shard(shape, examples, boundary(1)), this.slicer);
  }

  async advance(stopped: AbortSignal): Promise<HistoryPoint | null> {
    const work = this.trainer.ask();
    if (typeof work === "string") {
      const { shard } = this.#own as SlicedShard;
      return this.workOnBatches((...how) => this.trainer.workOnBatches(shard, ...how));
    }
    const sums = work && (await this.#passes(work, stopped));
    return (sums && !stopped.aborted && this.trainer.tell(sums)) || null;
  }

  async measure(
    { theta }: Model,
    penalties: Penalties,
    stopped: AbortSignal,
  ): Promise<Measured | null> {
    const sums = await this.#passes(theta, stopped);
    return sums && this.trainer.measure(sums, theta, penalties);
  }

  override dispose(): void {
    super.dispose();
    this.#own?.shard.free();
  }

  /** Both passes of an evaluation, and each shard's sums. */
  async #passes(theta: Float64Array, stopped: AbortSignal): Promise<Float64Array[] | null> {
    const activities = await this.#run("encode", theta);
    if (!activities || stopped.aborted) return null;
    return this.#run("backpropagate", this.trainer.gather(activities));
  }

  /** Each member's result, always in the same order. */
  async #run(pass: keyof Passes, input: Float64Array): Promise<Float64Array[] | null> {
    // The workers get their messages before this thread starts on its own shard.
    const members = [...this.helpers.map((helper) => helper.call), this.#own] as Passes[];
    const results = await Promise.all(members.map((member) => member[pass](input)));
    return results.every((result) => result !== null) ? results : null;
  }
}
