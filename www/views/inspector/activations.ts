/** One unit's activations on many examples, at a cost that the model's size does not multiply. */

import { sliceExamples } from "../../../lib/model.ts";
import type { Examples, Model } from "../../../lib/types.ts";
import type { QueryContext } from "./inspected-data.ts";
import { unitAlone } from "./measurements.ts";

/** Weights × examples that a figure may take while the model moves: about a quarter of a second. */
const QUICK_WORK = 3e9;
const SMALLEST_SAMPLE = 500;
/** 16 MB of them. */
const ACTIVATIONS_AT_ONCE = 1 << 22;

/** The first of the training examples, as many as all the units can quickly be run on. */
export function quickSample({ model, data: { dataset } }: QueryContext): Examples {
  const affordable = Math.floor(QUICK_WORK / (model.visible * model.hidden));
  const count = Math.max(affordable, SMALLEST_SAMPLE);
  return count < dataset.count ? sliceExamples(dataset, 0, count) : dataset;
}

export function activationsOf(context: QueryContext, unit: number, examples: Examples) {
  const alone = context.engine.encode(unitAlone(context, unit), examples).values;
  if (context.model.sparsity !== "topk") return alone;
  const activations = new Float32Array(examples.count);
  for (const example of winsOf(context, examples)[unit]) activations[example] = alone[example];
  return activations;
}

/** Kept so that the next unit of the same model needs no second pass. A sample is a new view each time. */
let latest: { model: Model; view: Float32Array; wins: number[][] } | undefined;

/** For each unit, the examples for which it is among the k. */
function winsOf({ model, engine }: QueryContext, examples: Examples): number[][] {
  const view = examples.values;
  const isSame = (other: Float32Array) =>
    other.buffer === view.buffer &&
    other.byteOffset === view.byteOffset &&
    other.length === view.length;
  if (latest?.model === model && isSame(latest.view)) return latest.wins;
  const { hidden } = model;
  const wins = Array.from({ length: hidden }, (): number[] => []);
  const size = Math.floor(ACTIVATIONS_AT_ONCE / hidden);
  for (let first = 0; first < examples.count; first += size) {
    const { values } = engine.encode(model, sliceExamples(examples, first, size));
    for (let at = 0; at < values.length; at++) {
      if (values[at] > 0) wins[at % hidden].push(first + Math.floor(at / hidden));
    }
  }
  latest = { model, view, wins };
  return wins;
}
