/** Laying a mosaic of filters over a canvas, tile by tile, with even gaps at any size. */

import { type Raster, tileLayout } from "../../lib/tiles.ts";
import type { Tile } from "../../lib/types.ts";
import { clearSurface, paintBitmap, type Surface } from "../shared/canvas.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PaintedMosaic {
  surface: Surface;
  columns: number;
  /** Where each unit's tile is, in CSS pixels. */
  boxes: Box[];
}

/** As a share of a tile's width. */
const GAP = 0.06;

const sheet = document.createElement("canvas");

/** `mosaic` has `count` tiles and no gaps. */
export function paintMosaic(
  canvas: HTMLCanvasElement,
  mosaic: Raster,
  count: number,
  tile: Tile,
): PaintedMosaic {
  const surface = clearSurface(canvas);
  const { columns, rows } = tileLayout(count, tile);
  const gap = GAP * tile.width;
  const across = columns * (tile.width + gap) - gap;
  const down = rows * (tile.height + gap) - gap;
  const scale = Math.min(surface.width / across, surface.height / down);
  const [left, top] = [(surface.width - across * scale) / 2, (surface.height - down * scale) / 2];
  const snap = (length: number) => Math.round(length * devicePixelRatio) / devicePixelRatio;

  paintBitmap(sheet, mosaic);
  surface.context.imageSmoothingEnabled = scale * devicePixelRatio < 1;
  const boxes = Array.from({ length: count }, (_, unit) => {
    const [column, row] = [unit % columns, Math.floor(unit / columns)];
    const x = snap(left + column * (tile.width + gap) * scale);
    const y = snap(top + row * (tile.height + gap) * scale);
    const [width, height] = [snap(tile.width * scale), snap(tile.height * scale)];
    const from = [column * tile.width, row * tile.height, tile.width, tile.height] as const;
    surface.context.drawImage(sheet, ...from, x, y, width, height);
    return { x, y, width, height };
  });
  return { surface, columns, boxes };
}
