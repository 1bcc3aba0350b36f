/** The data that the inspector looks at, and what it keeps of it between queries. */

import { deviation, extent, mean } from "d3-array";
import { prepare } from "../../../lib/prepare.ts";
import type { Checkpoint, Dataset, Examples, Settings, Source } from "../../../lib/types.ts";
import type { Engine } from "../../../lib/wasm.ts";
import { cutPhotograph, type PatchGrid } from "./photograph.ts";

/** What every query is given: a checkpoint, with its data. */
export interface QueryContext extends Checkpoint {
  data: InspectedData;
  engine: Engine;
}

export type Range = readonly [low: number, high: number];

const VALUES_FOR_RANGE = 500_000;
const MOST_HELD_OUT = 10_000;

export class InspectedData {
  /** The values that are drawn black and white in an example. */
  readonly range: Range;
  private unseen: Promise<Examples> | null = null;
  /** The latest photograph that was cut in each way. */
  private readonly grids = new Map<boolean, { index: number; grid: Promise<PatchGrid> }>();

  constructor(
    readonly source: Source,
    readonly settings: Settings,
    readonly dataset: Dataset,
  ) {
    this.range = usualRange(dataset.values);
  }

  /** Examples that training did not draw. There may be none. */
  heldOut(): Promise<Examples> {
    const { source, settings, dataset } = this;
    const { preparation, verbatim } = dataset;
    const options = { preparation, verbatim, heldOut: true, limit: MOST_HELD_OUT };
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
