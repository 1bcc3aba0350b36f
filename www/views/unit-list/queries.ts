/** What the list of units asks of the inspector. This runs in its worker. */

import { measures } from "../../../lib/measures.ts";
import type { Examples } from "../../../lib/types.ts";
import { quickSample } from "../inspector/activations.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { STRONGEST, type UnitTable } from "./table.ts";

/** For a large model, from the first examples only. */
export function quickUnitTable(context: QueryContext): Promise<UnitTable> {
  return tabulate(context, quickSample(context));
}

/** From all the examples. It rejects if the model moves on meanwhile. */
export function wholeUnitTable(context: QueryContext): Promise<UnitTable> {
  return tabulate(context, context.data.dataset, context.outdated);
}

export function arePictures({ data: { source, dataset, subject }, engine }: QueryContext): boolean {
  if (source.kind === "images") return true;
  return subject === "tiles" && !!engine.judgeFor(dataset, dataset.tile, false).examples;
}

async function tabulate(context: QueryContext, examples: Examples, signal?: AbortSignal) {
  const { model, data } = context;
  const { units } = await measures(model, examples, { strongest: STRONGEST, signal });
  const strongest = new Int32Array(model.hidden * STRONGEST).fill(-1);
  for (const [unit, list] of units.strongest.entries()) {
    const examples = list.map(({ example }) => example);
    strongest.set(examples, unit * STRONGEST);
  }
  // A unit that a sample leaves off may only be rare, so there training has the last word.
  const isDead = (silent: boolean, unit: number) =>
    silent && (examples === data.dataset || context.units.collapsed[unit]);
  return { ...units, dead: units.dead.map(isDead), strongest, count: examples.count };
}
