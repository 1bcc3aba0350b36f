/** What the reconstruction view asks of the inspector. This runs in its worker. */

import { max } from "d3-array";
import { sliceExamples } from "../../../lib/model.ts";
import type { Examples } from "../../../lib/types.ts";
import { paperShade, prepareDrawing } from "../inspector/drawing.ts";
import { type QueryContext, usualRange } from "../inspector/inspected-data.ts";
import {
  decompose,
  isDictionary,
  largest,
  squaredDistance,
  unitAlone,
} from "../inspector/measurements.ts";
import { mosaic, pictureMosaic, unitMosaic } from "../inspector/mosaics.ts";

const MOST_INGREDIENTS_SHOWN = 10;
/** As a share of a full activation. A smaller rise would not show in two digits. */
const LEAST_ANSWER = 0.01;
/** The examples that stand in for a photograph where there is none. */
const SHEET = 100;

/** A training example as the sum of its `kept` most active units; null leaves the number open. */
export function exampleRecipe(context: QueryContext, index: number, kept: number | null) {
  const x = sliceExamples(context.data.dataset, index);
  const { a2, a3, partial, units, active } = decompose(context, x, kept);
  const { mosaics, ...rest } = recipe(context, x, a2, a3, units);
  return {
    ...rest,
    active: active.length,
    values: { x: x.values.slice(), partial },
    partialError: squaredDistance(partial, x.values),
    mosaics: { ...mosaics, partial: asExample(context, partial) },
  };
}

/** Lists the units that the drawing excites more than the blank pad does. */
export async function drawingRecipe(context: QueryContext, shades: Float32Array) {
  const { model, data, engine } = context;
  const x = await prepareDrawing(data, shades);
  const blank = await prepareDrawing(data, new Float32Array(shades.length).fill(paper(context)));
  const [a2, resting] = [x, blank].map((drawing) => engine.encode(model, drawing).values);
  const least = LEAST_ANSWER * fullActivation(context, a2);
  const units = largest(a2, model.hidden).filter((unit) => a2[unit] > resting[unit] + least);
  return recipe(context, x, a2, engine.reconstruct(model, x).values, units);
}

export function paper({ data }: QueryContext): number {
  return paperShade(data.source);
}

/** A sigmoid ends at 1. A dictionary's activations have the data's scale, so the largest stands in. */
function fullActivation({ model }: QueryContext, a2: Float32Array): number {
  return isDictionary(model) ? (max(a2) ?? 0) || 1 : 1;
}

function asExample({ data }: QueryContext, values: Float32Array) {
  return mosaic(values, data.dataset.visible, data.dataset.tile, { range: data.range });
}

function recipe(
  context: QueryContext,
  x: Examples,
  a2: Float32Array,
  a3: Float32Array,
  active: number[],
) {
  const { units, data, engine } = context;
  const { visible, tile } = data.dataset;
  return {
    kept: active.length,
    error: squaredDistance(a3, x.values),
    mosaics: {
      x: asExample(context, x.values),
      a2: unitMosaic(a2, [0, Math.max(max(a2) ?? 0, fullActivation(context, a2) / 2)]),
      a3: asExample(context, a3),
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
    baseline: engine.moments(examples).variance,
  });
  const heldOut = await data.heldOut();
  return {
    trained: score(data.dataset),
    heldOut: heldOut.count > 0 ? score(heldOut) : null,
  };
}
