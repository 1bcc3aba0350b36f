/** What can be said of any model on any examples. Costs cannot compare two models; these can. */

import { prepare } from "./prepare.ts";
import { Slicer } from "./slicer.ts";
import type { Dataset, Examples, Model, Preparation, Settings, Source } from "./types.ts";
import type { Found, Measures, Neighbour } from "./wasm/engine.js";
import { loadEngine } from "./wasm.ts";

export { explainsNothing } from "./diagnosis.ts";
export type { Found, Measures, Neighbour };

export interface MeasureOptions {
  /** How many of its strongest examples each unit gets. */
  strongest?: number;
  signal?: AbortSignal;
}

/** More would hardly change the share. */
export const MOST_HELD_OUT = 10_000;

/** It works in slices, so that the thread hears its messages. */
export async function measures(
  model: Model,
  examples: Examples,
  { strongest = 0, signal }: MeasureOptions = {},
): Promise<Measures> {
  if (!Number.isInteger(strongest) || strongest < 0) {
    throw new Error(`strongest must be a whole number of at least 0, not ${strongest}.`);
  }
  const meter = new (await loadEngine()).Meter(model, examples, Math.min(strongest, 2 ** 31));
  const advance = (deadline: number) => {
    signal?.throwIfAborted();
    return meter.advance(deadline);
  };
  try {
    return (await new Slicer().run(advance)) as Measures;
  } finally {
    meter.free();
  }
}

/** On examples of the source that `data` does not hold, or null if there are none. */
export async function heldOutUnexplained(
  model: Model,
  source: Source,
  settings: Settings,
  data: Pick<Dataset, "preparation" | "verbatim">,
  { signal }: Pick<MeasureOptions, "signal"> = {},
): Promise<number | null> {
  const examples = await heldOutExamples(source, settings, data);
  return examples && (await measures(model, examples, { signal })).unexplained;
}

/** The share is of the examples' own spread, which takes two. */
export function hasHeldOut(source: Source, { examples }: Settings): boolean {
  return source.kind === "images" || source.count >= examples + 2;
}

/** Those examples, for a caller that measures many models. */
export async function heldOutExamples(
  source: Source,
  settings: Settings,
  { preparation, verbatim }: Pick<Dataset, "preparation" | "verbatim">,
): Promise<Examples | null> {
  if (!hasHeldOut(source, settings)) return null;
  return prepare(source, settings, { preparation, verbatim, heldOut: true, limit: MOST_HELD_OUT });
}

/** The other examples that are nearest to what remains of one when a unit's part is taken out. */
export async function nearestWithout(
  model: Model,
  examples: Examples,
  example: number,
  unit: number,
  count: number,
): Promise<Neighbour[]> {
  return (await loadEngine()).nearestWithout(model, examples, example, unit, count);
}

/** Looks for known directions of the raw examples among the units' own. */
export async function findDirections(
  model: Model,
  preparation: Preparation,
  directions: Examples,
): Promise<Found> {
  return (await loadEngine()).findDirections(model, preparation, directions);
}
