/** One thread's shard of the examples, evaluated in slices so that it can be interrupted. */

import type { Slicer } from "../slicer.ts";
import type { Shard } from "../wasm/engine.js";

/** A pass gives null if it was interrupted. */
export interface Passes {
  encode(theta: Float64Array): Promise<Float64Array | null>;
  backpropagate(sparsitySlopes: Float64Array): Promise<Float64Array | null>;
}

export class SlicedShard implements Passes {
  readonly shard: Shard;
  readonly #slicer: Slicer;

  constructor(shard: Shard, slicer: Slicer) {
    this.shard = shard;
    this.#slicer = slicer;
  }

  encode(theta: Float64Array): Promise<Float64Array | null> {
    this.shard.load(theta);
    return this.#inSlices("encode", () => this.shard.activity());
  }

  backpropagate(sparsitySlopes: Float64Array): Promise<Float64Array | null> {
    this.shard.beginBackpropagation(sparsitySlopes);
    return this.#inSlices("backpropagate", () => this.shard.sums());
  }

  #inSlices(work: keyof Passes, result: () => Float64Array): Promise<Float64Array | null> {
    const blocks = this.shard.blockCount;
    let block = 0;
    return this.#slicer.run((deadline) => {
      block = this.shard[work](block, deadline);
      return block < blocks ? undefined : result();
    });
  }
}
