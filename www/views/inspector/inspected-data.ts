/** The data that the inspector looks at, and what it keeps of it between queries. */

import { deviation, extent, mean } from "d3-array";
import { MOST_HELD_OUT } from "../../../lib/measures.ts";
import { applyPreparation, prepare } from "../../../lib/prepare.ts";
import { loadWords } from "../../../lib/presets.ts";
import type { Checkpoint, Dataset, Examples, Settings, Source } from "../../../lib/types.ts";
import type { Engine } from "../../../lib/wasm.ts";
import type { Subject } from "../../shared/subject.ts";
import { cutPhotograph, type PatchGrid } from "./photograph.ts";

/** What every query is given: a checkpoint, with its data. */
export interface QueryContext extends Checkpoint {
  data: InspectedData;
  engine: Engine;
  /** Aborts when the page asks about another checkpoint. */
  outdated?: AbortSignal;
}

export type Range = readonly [low: number, high: number];

const VALUES_FOR_RANGE = 500_000;

export class InspectedData {
  /** The values that are drawn black and white in an example. */
  readonly range: Range;
  private unseen: Promise<Examples> | null = null;
  private sourceNames: string[] | null = null;
  private prepared: Examples | null = null;
  /** The latest photograph that was cut in each way. */
  private readonly grids = new Map<boolean, { index: number; grid: Promise<PatchGrid> }>();

  constructor(
    readonly source: Source,
    readonly settings: Settings,
    readonly dataset: Dataset,
    readonly subject: Subject = "tiles",
  ) {
    this.range = usualRange(dataset.values);
  }

  /** One for each example of the source, or null if they have none. */
  async names(): Promise<string[] | null> {
    if (this.subject === "words") this.sourceNames ??= await loadWords();
    return this.sourceNames;
  }

  /** Every ready-made example of the source, trained on or not, as the model takes it. */
  async everyExample(): Promise<Examples> {
    const { source, dataset } = this;
    if (source.kind === "images" || (!dataset.picked && dataset.count === source.count)) {
      return dataset;
    }
    this.prepared ??= dataset.verbatim
      ? source
      : await applyPreparation(source, dataset.preparation);
    return this.prepared;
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
