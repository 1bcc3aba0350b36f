/** What the card of the planted set asks of the inspector. This runs in its worker. */

import { maxIndex } from "d3-array";
import { findDirections } from "../../../lib/measures.ts";
import { plantedDirections } from "../../../lib/presets.ts";
import type { Examples, Model } from "../../../lib/types.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { unitAlone } from "../inspector/measurements.ts";

let directions: Examples | undefined;

async function match({ data }: QueryContext, model: Model) {
  directions ??= await plantedDirections();
  return findDirections(model, data.dataset.preparation, directions);
}

/** Row i of `cosines` is the unit that matches direction i, against each of the directions. */
export async function plantedMatches(context: QueryContext) {
  const { model, engine } = context;
  const { found, matches } = await match(context, model);
  const matched = engine.keepUnits(
    model,
    Uint32Array.from(matches, ({ unit }) => unit),
  );
  const cosines = new Float32Array(matches.length ** 2);
  for (const row of matches.keys()) {
    const own = await match(context, unitAlone({ ...context, model: matched }, row));
    cosines.set(
      own.matches.map(({ cosine }) => cosine),
      row * matches.length,
    );
  }
  return { found, matches, cosines };
}

export async function nearestDirection(context: QueryContext, unit: number) {
  const { matches } = await match(context, unitAlone(context, unit));
  const direction = maxIndex(matches, ({ cosine }) => cosine);
  return { direction, cosine: matches[direction].cosine };
}
