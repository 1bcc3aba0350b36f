/** What the view of one unit asks of the inspector. This runs in its worker. */

import { max } from "d3-array";
import { sliceExamples } from "../../../lib/model.ts";
import { type Raster, tileLayout } from "../../../lib/tiles.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { histogram, largest, unitAlone } from "../inspector/measurements.ts";
import { mosaic, pictureMosaic } from "../inspector/mosaics.ts";

const ACTIVATION_BINS = 40;
const FAVOURITES = 16;
/** The examples that stand in for a photograph where there is none. */
const SHEET = 144;
const GLOW = [255, 200, 0];
/** On a photograph, half the peak glows fully: the peak itself is reached in one place. */
const GLOW_GAIN = 2;
const BACKDROP_BRIGHTNESS = 0.7;

export function unitPortrait(context: QueryContext, unit: number) {
  const { units, data, engine } = context;
  const { dataset, range } = data;
  const { visible, tile, preparation } = dataset;
  const alone = unitAlone(context, unit);
  const { W2, b1 } = engine.blocksByUnit(alone);
  const flat = [units.collapsed[unit]];

  const activations = engine.encode(alone, dataset).values;
  const order = largest(activations, FAVOURITES);
  const favourites = new Float32Array(order.length * visible);
  for (const [place, index] of order.entries()) {
    favourites.set(sliceExamples(dataset, index).values, place * visible);
  }
  return {
    bias: b1[0],
    counts: histogram(activations, 0, 1, ACTIVATION_BINS),
    strongest: order.map((index) => ({ index, activation: activations[index] })),
    mosaics: {
      encoder: mosaic(engine.filterWeights(alone, preparation), visible, tile, { flat }),
      decoder: mosaic(W2, visible, tile, { flat }),
      favourites: mosaic(favourites, visible, tile, { range, columns: FAVOURITES / 2 }),
    },
  };
}

/** A photograph, or else a sheet of examples, that glows where the unit fires. */
export async function firing(context: QueryContext, unit: number, photograph: number) {
  const { units, data, engine } = context;
  const { dataset, range } = data;
  const grid = await data.photograph(photograph, true);
  const examples = grid?.patches ?? sliceExamples(dataset, 0, SHEET);
  const activations = engine.encode(unitAlone(context, unit), examples).values;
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
