/** The threads of top-k and L1: the trainer holds the examples, and hands out parts of each batch. */

import type { HistoryPoint, Model, Penalties, Shape } from "../types.ts";
import type { Measured } from "../wasm/engine.js";
import type { Engine } from "../wasm.ts";
import { Pool } from "./pool.ts";

export class DictionaryPool extends Pool {
  async start({ module, build }: Engine, shape: Shape): Promise<void> {
    await Promise.all(this.helpers.map((helper) => helper.call.start(module, build, shape)));
  }

  advance(): Promise<HistoryPoint | null> {
    return this.workOnBatches((...how) => this.trainer.workOnDictionary(...how));
  }

  async measure(model: Model, penalties: Penalties): Promise<Measured | null> {
    const review = this.trainer.beginReview(model, penalties);
    try {
      return await this.slicer.run((deadline) => this.trainer.review(review, deadline));
    } finally {
      review.free();
    }
  }
}
