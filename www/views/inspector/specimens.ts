/** The data that the inspector looks at, and what it keeps of it between queries. */

import { deviation, extent, mean } from "d3-array";
import { prepare } from "../../../lib/prepare.ts";
import type { Dataset, Examples, Preparation, Settings, Source } from "../../../lib/types.ts";
import type { Moment } from "../../session.ts";
import { cutPhotograph, type PatchGrid } from "./photograph.ts";

/** A state of the model, with its data. */
export interface Subject extends Moment {
  specimens: Specimens;
}

export type Range = readonly [low: number, high: number];

const VALUES_FOR_RANGE = 500_000;
const MOST_HELD_OUT = 10_000;
/** A batch's activations stay within some megabytes, whatever the model. */
const BATCH = 1000;

export class Specimens {
  /** The values that are drawn black and white in an example. */
  readonly range: Range;
  private unseen: Promise<Examples> | null = null;
  /** The latest photograph that was cut in each way. */
  private readonly grids = new Map<boolean, { index: number; grid: Promise<PatchGrid> }>();

  private constructor(
    readonly source: Source,
    readonly settings: Settings,
    readonly dataset: Dataset,
  ) {
    this.range = usualRange(dataset.values);
  }

  static async prepare(source: Source, settings: Settings, preparation?: Preparation) {
    return new Specimens(source, settings, await prepare(source, settings, { preparation }));
  }

  /** Examples that training did not draw. There may be none. */
  heldOut(): Promise<Examples> {
    const { source, settings, dataset } = this;
    const options = { preparation: dataset.preparation, heldOut: true, limit: MOST_HELD_OUT };
    this.unseen ??= prepare(source, settings, options);
    return this.unseen;
  }

  /** Null where the source has no photographs. */
  async photograph(index: number, overlapping: boolean): Promise<PatchGrid | null> {
    if (this.source.kind !== "images") return null;
    let kept = this.grids.get(overlapping);
    if (kept?.index !== index) {
      const picture = this.source.images[index];
      kept = { index, grid: cutPhotograph(picture, this.settings, this.dataset, overlapping) };
      this.grids.set(overlapping, kept);
    }
    return kept.grid;
  }
}

/** From the least value to the greatest, but no outlier may wash the rest out. */
export function usualRange(values: Float32Array): Range {
  const sample = values.subarray(0, VALUES_FOR_RANGE);
  const [low = 0, high = 1] = extent(sample);
  const centre = mean(sample) ?? 0;
  const reach = 4 * (deviation(sample) ?? 0);
  return [Math.max(low, centre - reach), Math.min(high, centre + reach)];
}

/** `count` examples from `first` on, or as many as there are. */
export function slice({ visible, values }: Examples, first: number, count = 1): Examples {
  // A copy, since a view into a large array would take all of it along when posted to the page.
  const part = values.slice(first * visible, (first + count) * visible);
  return { visible, count: part.length / visible, values: part };
}

export function* batches(examples: Examples): Generator<{ first: number; batch: Examples }> {
  for (let first = 0; first < examples.count; first += BATCH) {
    yield { first, batch: slice(examples, first, BATCH) };
  }
}
