/** For the trainer's worker: a model's measures on all the examples, or quickly on a few. */

import { clamp } from "../../lib/clamp.ts";
import { hasHeldOut, heldOutExamples, measures } from "../../lib/measures.ts";
import type { Checkpoint, Dataset, Examples, Settings, Source } from "../../lib/types.ts";
import type { ShownMeasures } from "./messages.ts";

/** v·h·m of an estimate. Among thousands of units, the search for twins takes longer still. */
const ESTIMATE_WORK = 3e7;
const [FEWEST_EXAMPLES, MOST_EXAMPLES] = [200, 2000];

export class Measurer {
  readonly #sample: Examples;
  /** Prepared when the run first rests, so that its first frames do not wait. Then the source can go. */
  #heldOut: Promise<Examples | null> | { source: Source };
  #job = new AbortController();

  constructor(
    private readonly dataset: Dataset,
    source: Source,
    private readonly settings: Settings,
  ) {
    this.#heldOut = hasHeldOut(source, settings) ? { source } : Promise.resolve(null);
    const affordable = Math.round(ESTIMATE_WORK / (dataset.visible * settings.hidden));
    this.#sample = spreadOver(dataset, clamp(affordable, FEWEST_EXAMPLES, MOST_EXAMPLES));
  }

  /** Null if it is stopped. */
  async measure(
    { model, units }: Pick<Checkpoint, "model" | "units">,
    exact: boolean,
  ): Promise<ShownMeasures | null> {
    this.#job = new AbortController();
    const { signal } = this.#job;
    const { dataset, settings } = this;
    try {
      const examples = exact ? dataset : this.#sample;
      const { unexplained, active, dead, twins } = await measures(model, examples, { signal });
      const found = { unexplained, active, dead, twins, estimate: !exact };
      // A rare unit is on for none of a few examples, and yet alive.
      if (!exact) return { ...found, dead: units.collapsed.filter(Boolean).length };
      if ("source" in this.#heldOut) {
        // With no memory to spare for them, the other measures still stand.
        this.#heldOut = heldOutExamples(this.#heldOut.source, settings, dataset).catch(() => null);
      }
      const unseen = await this.#heldOut;
      const heldOut = unseen && (await measures(model, unseen, { signal })).unexplained;
      return { ...found, heldOut };
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  stop(): void {
    this.#job.abort();
  }
}

/** At most `most` examples, evenly spaced, since a file may be sorted by class. */
export function spreadOver({ values, visible, count }: Examples, most: number): Examples {
  const taken = Math.min(most, count);
  const sample = new Float32Array(taken * visible);
  for (let index = 0; index < taken; index++) {
    const start = Math.floor((index * count) / taken) * visible;
    sample.set(values.subarray(start, start + visible), index * visible);
  }
  return { values: sample, visible, count: taken };
}
