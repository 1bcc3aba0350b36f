/** What the card of the words asks of the inspector. A word is its place among all of them. */

import { nearestWithout } from "../../../lib/measures.ts";
import { sliceExamples } from "../../../lib/model.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import {
  decompose,
  isDictionary,
  meanExample,
  squaredDistance,
} from "../inspector/measurements.ts";

const NEAREST = 8;

/** A word's units, strongest first, and the share of it that they explain. */
export async function wordSum(context: QueryContext, word: number) {
  const { model, data } = context;
  const x = sliceExamples(await data.everyExample(), word);
  // No sigmoid is ever 0, so of those it takes the few that hold most of the activation.
  const { a2, units, partial } = decompose(context, x, isDictionary(model) ? model.hidden : null);
  const spread = squaredDistance(meanExample(data.dataset), x.values);
  return {
    terms: units.map((unit) => ({ unit, activation: a2[unit] })),
    explained: Math.max(0, 1 - squaredDistance(partial, x.values) / spread),
  };
}

/** The words nearest to what remains of `word` when `unit`'s part is taken out. */
export async function wordsWithout({ model, data }: QueryContext, word: number, unit: number) {
  const nearest = await nearestWithout(model, await data.everyExample(), word, unit, NEAREST);
  return nearest.map(({ example }) => example);
}
