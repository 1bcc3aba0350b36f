/** What the reconstruction view asks of the inspector. This runs in its worker. */

import { max } from "d3-array";
import { sliceExamples } from "../../../lib/model.ts";
import type { Examples } from "../../../lib/types.ts";
import { paperShade, prepareDrawing } from "../inspector/drawing.ts";
import { type QueryContext, usualRange } from "../inspector/inspected-data.ts";
import {
  decompose,
  spreadAboutMean,
  squaredDistance,
  unitAlone,
} from "../inspector/measurements.ts";
import { mosaic, pictureMosaic, unitMosaic } from "../inspector/mosaics.ts";

const MOST_INGREDIENTS_SHOWN = 10;
/** The examples that stand in for a photograph where there is none. */
const SHEET = 100;

/** A training example as the sum of its `kept` most active units; null leaves the number open. */
export function exampleRecipe(context: QueryContext, index: number, kept: number | null) {
  return recipe(context, sliceExamples(context.data.dataset, index), kept);
}

export async function drawingRecipe(context: QueryContext, shades: Float32Array) {
  return recipe(context, await prepareDrawing(context.data, shades), null);
}

export function paper({ data }: QueryContext): number {
  return paperShade(data.source);
}

function recipe(context: QueryContext, x: Examples, kept: number | null) {
  const { units, data, engine } = context;
  const { visible, tile } = data.dataset;
  const { a2, a3, partial, units: active } = decompose(context, x, kept);
  const asExample = (values: Float32Array) => mosaic(values, visible, tile, { range: data.range });
  return {
    kept: active.length,
    error: squaredDistance(a3, x.values),
    partialError: squaredDistance(partial, x.values),
    mosaics: {
      x: asExample(x.values),
      a2: unitMosaic(a2, [0, Math.max(max(a2) ?? 0, 0.5)]),
      a3: asExample(a3),
      partial: asExample(partial),
    },
    ingredients: active.slice(0, MOST_INGREDIENTS_SHOWN).map((unit) => {
      const { W2 } = engine.blocksByUnit(unitAlone(context, unit));
      const flat = [units.collapsed[unit]];
      return { unit, activation: a2[unit], mosaic: mosaic(W2, visible, tile, { flat }) };
    }),
  };
}

/** A photograph, or else a sheet of examples, rebuilt one patch at a time. */
export async function wholePicture({ model, data, engine }: QueryContext, photograph: number) {
  const { visible, tile } = data.dataset;
  const grid = await data.photograph(photograph, false);
  const examples = grid?.patches ?? sliceExamples(data.dataset, 0, SHEET);
  const rebuilt = engine.reconstruct(model, examples).values;
  const options = grid
    ? { range: usualRange(examples.values), columns: grid.columns, gap: 0, zoom: 1 }
    : { range: data.range };
  return {
    count: examples.count,
    error: squaredDistance(rebuilt, examples.values) / examples.count,
    original: grid && pictureMosaic(grid.picture),
    input: mosaic(examples.values, visible, tile, options),
    output: mosaic(rebuilt, visible, tile, options),
  };
}

/** Means of ‖a3 − x‖². */
export async function generalisation({ model, data, engine }: QueryContext) {
  const score = (examples: Examples) => ({
    count: examples.count,
    error: engine.meanSquaredError(model, examples),
    baseline: spreadAboutMean(examples),
  });
  const heldOut = await data.heldOut();
  return {
    trained: score(data.dataset),
    heldOut: heldOut.count > 0 ? score(heldOut) : null,
  };
}
