/** Values as pictures. They are drawn in the worker, since a large model's take a while. */

import { extent } from "d3-array";
import { drawTiles, type Raster, type TileOptions, tileLayout } from "../../../lib/tiles.ts";
import type { Picture, Tile } from "../../../lib/types.ts";
import { type Range, usualRange } from "./inspected-data.ts";
import type { Vector } from "./measurements.ts";

/** A mosaic of `count` tiles, with the extremes of the values in it. */
export interface Mosaic {
  raster: Raster;
  count: number;
  columns: number;
  low: number;
  high: number;
}

/** Mosaics are enlarged to about this width, so that the gaps between their tiles are thin. */
const WIDTH = 320;
const CELL: Tile = { width: 1, height: 1, channels: 1, order: "rows" };

/** Mid-grey is zero and each tile has its own scale, unless `options.range` gives one. */
export function mosaic(
  values: Vector,
  visible: number,
  tile: Tile,
  options: TileOptions = {},
): Mosaic {
  const count = values.length / visible;
  const { columns } = tileLayout(count, tile, options);
  const zoom = count > 1 ? Math.max(1, Math.floor(WIDTH / (columns * tile.width))) : 1;
  const gap = Math.max(1, Math.min(4, Math.round((zoom * tile.width) / 16)));
  const [low = 0, high = 0] = extent(values);
  const raster = drawTiles(values, visible, tile, { zoom, gap, ...options });
  return { raster, count, columns, low, high };
}

/** One value for each hidden unit, placed as its filter is among the others. */
export function unitMosaic(values: Vector, range = aboutZero(values)): Mosaic {
  return mosaic(values, 1, CELL, { range });
}

export function aboutZero(values: Vector): Range {
  const [low = 0, high = 0] = extent(values);
  const reach = Math.max(-low, high);
  return [-reach, reach];
}

export function pictureMosaic({ pixels, width, height, channels, whitened }: Picture): Mosaic {
  const range: Range = whitened ? usualRange(pixels) : [0, 1];
  return mosaic(pixels, pixels.length, { width, height, channels, order: "rows" }, { range });
}
