/** What the view of one unit asks of the inspector. This runs in its worker. */

import { max } from "d3-array";
import { sliceExamples } from "../../../lib/model.ts";
import { type Raster, tileLayout } from "../../../lib/tiles.ts";
import { activationsOf, quickSample } from "../inspector/activations.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { histogram, isDictionary, largest, unitAlone } from "../inspector/measurements.ts";
import { mosaic, pictureMosaic } from "../inspector/mosaics.ts";
import { STRONGEST } from "../unit-list/table.ts";

const ACTIVATION_BINS = 40;
/** A dictionary's unit may be on for only a few dozen examples. */
const SPARSE_BINS = 20;
/** The examples that stand in for a photograph where there is none. */
const SHEET = 144;
const GLOW = [255, 200, 0];
/** On a photograph, half the peak glows fully: the peak itself is reached in one place. */
const GLOW_GAIN = 2;
const BACKDROP_BRIGHTNESS = 0.7;

/**
 * How a unit answers the training examples. If `quick`, a large top-k model is run on the first of
 * them only, since it needs all its units for that.
 */
export function unitActivity(context: QueryContext, unit: number, quick = false) {
  const { model, data } = context;
  const examples = quick && model.sparsity === "topk" ? quickSample(context) : data.dataset;
  const activations = activationsOf(context, unit, examples);
  // A dictionary's zeros would dwarf all else, so they are counted apart.
  const shown = isDictionary(model) ? activations.filter((value) => value > 0) : activations;
  const reach = isDictionary(model) ? (max(shown) ?? 1) : 1;
  const order = largest(activations, Math.min(STRONGEST, shown.length));
  return {
    count: examples.count,
    zeros: isDictionary(model) ? examples.count - shown.length : null,
    reach,
    counts: histogram(shown, 0, reach, isDictionary(model) ? SPARSE_BINS : ACTIVATION_BINS),
    strongest: order.map((index) => ({ index, activation: activations[index] })),
  };
}

export function unitPortrait(context: QueryContext, unit: number, quick = false) {
  const { units, data, engine } = context;
  const { dataset, range } = data;
  const { visible, tile, preparation } = dataset;
  const alone = unitAlone(context, unit);
  const { W2, b1 } = engine.blocksByUnit(alone);
  const flat = [units.collapsed[unit]];

  const activity = unitActivity(context, unit, quick);
  const favourites = new Float32Array(activity.strongest.length * visible);
  for (const [place, { index }] of activity.strongest.entries()) {
    favourites.set(sliceExamples(dataset, index).values, place * visible);
  }
  return {
    ...activity,
    bias: b1[0],
    mosaics: {
      encoder: mosaic(engine.filterWeights(alone, preparation), visible, tile, { flat }),
      decoder: mosaic(W2, visible, tile, { flat }),
      favourites: mosaic(favourites, visible, tile, { range, columns: STRONGEST / 2 }),
    },
  };
}

/** A photograph, or else a sheet of examples, that glows where the unit fires. */
export async function firing(context: QueryContext, unit: number, photograph: number) {
  const { units, data } = context;
  const { dataset, range } = data;
  const grid = await data.photograph(photograph, true);
  const examples = grid?.patches ?? sliceExamples(dataset, 0, SHEET);
  const activations = activationsOf(context, unit, examples);
  const peak = max(activations) ?? 0;
  // A collapsed unit is at its peak everywhere, and fires nowhere.
  const glow = activations.map((value) => (units.collapsed[unit] ? 0 : value / peak));

  let raster: Raster;
  if (grid) {
    const { picture, columns, rows, stride } = grid;
    raster = pictureMosaic(picture).raster;
    // Each patch lights the pixels round its centre.
    const inset = (dataset.tile.width - stride) / 2;
    illuminate(raster, (x, y) => {
      const [column, row] = [Math.floor((x - inset) / stride), Math.floor((y - inset) / stride)];
      return column >= 0 && column < columns && row < rows
        ? GLOW_GAIN * glow[row * columns + column]
        : 0;
    });
  } else {
    const options = { range, zoom: Math.ceil(24 / dataset.tile.width), gap: 2 };
    raster = mosaic(examples.values, dataset.visible, dataset.tile, options).raster;
    const { columns, stepX, stepY } = tileLayout(examples.count, dataset.tile, options);
    // Only half-way, so that the example stays legible under its glow.
    illuminate(raster, (x, y) => glow[Math.floor(y / stepY) * columns + Math.floor(x / stepX)] / 2);
  }
  return { raster, peak, places: examples.count };
}

/** Dims the picture to grey, and blends in the glow by a strength from 0 to 1. */
function illuminate({ width, height, rgba }: Raster, strengthAt: (x: number, y: number) => number) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x);
      const strength = Math.min(strengthAt(x, y) || 0, 1);
      const grey = (BACKDROP_BRIGHTNESS * (rgba[at] + rgba[at + 1] + rgba[at + 2])) / 3;
      for (let channel = 0; channel < 3; channel++) {
        rgba[at + channel] = grey + strength * (GLOW[channel] - grey);
      }
    }
  }
}
