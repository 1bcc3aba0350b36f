/** What the card of the words asks of the inspector. A word is its place among all of them. */

import { measures, nearestWithout } from "../../../lib/measures.ts";
import { sliceExamples } from "../../../lib/model.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { decompose, isDictionary, squaredDistance, unitAlone } from "../inspector/measurements.ts";
import { unitActivity } from "../unit/queries.ts";

const NEAREST = 8;

/** A word's units, strongest first, and the share of it that they explain. */
export async function wordSum(context: QueryContext, word: number) {
  const { model, data, engine } = context;
  const x = sliceExamples(await data.everyExample(), word);
  // No sigmoid is ever 0, so of those it takes the few that hold most of the activation.
  const { a2, units, partial } = decompose(context, x, isDictionary(model) ? model.hidden : null);
  const spread = squaredDistance(engine.moments(data.dataset).mean, x.values);
  return {
    terms: units.map((unit) => ({ unit, activation: a2[unit] })),
    explained: Math.max(0, 1 - squaredDistance(partial, x.values) / spread),
  };
}

/** With the number of words for which the unit is on. For a sigmoid, the measures say what that is. */
export async function wordActivity(context: QueryContext, unit: number, quick: boolean) {
  const activity = unitActivity(context, unit, quick);
  const { count, zeros } = activity;
  if (zeros !== null) return { ...activity, on: count - zeros };
  const { active } = await measures(unitAlone(context, unit), context.data.dataset);
  return { ...activity, on: Math.round(active * count) };
}

/** The words nearest to what remains of `word` when `unit`'s part is taken out. */
export async function wordsWithout({ model, data }: QueryContext, word: number, unit: number) {
  const nearest = await nearestWithout(model, await data.everyExample(), word, unit, NEAREST);
  return nearest.map(({ example }) => example);
}
