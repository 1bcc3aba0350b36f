/** What the reconstruction view asks of the inspector. This runs in its worker. */

import { max } from "d3-array";
import { reconstruct } from "../../../lib/model.ts";
import type { Examples } from "../../../lib/types.ts";
import { blocksByUnit, keepUnits } from "../inspector/blocks.ts";
import { paperShade, prepareDrawing } from "../inspector/drawing.ts";
import {
  decompose,
  meanSquaredError,
  spreadAboutMean,
  squaredDistance,
} from "../inspector/measurements.ts";
import { picturePlate, plate, unitPlate } from "../inspector/plates.ts";
import { type Subject, slice, usualRange } from "../inspector/specimens.ts";

const MOST_INGREDIENTS_SHOWN = 10;
/** The examples that stand in for a photograph where there is none. */
const SHEET = 100;

/** A training example as the sum of its `kept` most active units; null leaves the number open. */
export function exampleRecipe(subject: Subject, index: number, kept: number | null) {
  return recipe(subject, slice(subject.specimens.dataset, index), kept);
}

export async function drawingRecipe(subject: Subject, shades: Float32Array) {
  return recipe(subject, await prepareDrawing(subject.specimens, shades), null);
}

export function paper({ specimens }: Subject): number {
  return paperShade(specimens.source);
}

async function recipe({ model, units, specimens }: Subject, x: Examples, kept: number | null) {
  const { visible, tile } = specimens.dataset;
  const { a2, a3, partial, units: active } = await decompose(model, x, kept);
  const asExample = (values: Float32Array) =>
    plate(values, visible, tile, { range: specimens.range });
  return {
    kept: active.length,
    error: squaredDistance(a3, x.values),
    partialError: squaredDistance(partial, x.values),
    plates: {
      x: asExample(x.values),
      a2: unitPlate(a2, [0, Math.max(max(a2) ?? 0, 0.5)]),
      a3: asExample(a3),
      partial: asExample(partial),
    },
    ingredients: active.slice(0, MOST_INGREDIENTS_SHOWN).map((unit) => {
      const alone = keepUnits(model, [unit]);
      const { W2 } = blocksByUnit(alone, alone.theta);
      const flat = [units.collapsed[unit]];
      return { unit, activation: a2[unit], plate: plate(W2, visible, tile, { flat }) };
    }),
  };
}

/** A photograph, or else a sheet of examples, rebuilt one patch at a time. */
export async function wholePicture({ model, specimens }: Subject, photograph: number) {
  const { visible, tile } = specimens.dataset;
  const grid = await specimens.photograph(photograph, false);
  const examples = grid?.patches ?? slice(specimens.dataset, 0, SHEET);
  const rebuilt = await reconstruct(model, examples);
  const options = grid
    ? { range: usualRange(examples.values), columns: grid.columns, gap: 0, zoom: 1 }
    : { range: specimens.range };
  return {
    count: examples.count,
    error: squaredDistance(rebuilt, examples.values) / examples.count,
    original: grid && picturePlate(grid.picture),
    input: plate(examples.values, visible, tile, options),
    output: plate(rebuilt, visible, tile, options),
  };
}

/** Means of ‖a3 − x‖². */
export async function generalisation({ model, specimens }: Subject) {
  const score = async (examples: Examples) => ({
    count: examples.count,
    error: await meanSquaredError(model, examples),
    baseline: spreadAboutMean(examples),
  });
  const heldOut = await specimens.heldOut();
  return {
    trained: await score(specimens.dataset),
    heldOut: heldOut.count > 0 ? await score(heldOut) : null,
  };
}
