/** Small copies of the first images, to show what the files were taken for. */

import { extent } from "d3-array";
import { drawTiles, type Raster } from "../../lib/tiles.ts";
import type { Picture, Source } from "../../lib/types.ts";

const MOST = 5;
const LONGER_SIDE = 160;

export function thumbnailsOf(source: Source): Raster[] {
  return source.kind === "images" ? source.images.slice(0, MOST).map(thumbnail) : [];
}

function thumbnail(picture: Picture): Raster {
  const { channels, pixels } = picture;
  const stride = Math.ceil(Math.max(picture.width, picture.height) / LONGER_SIDE);
  const [width, height] = [Math.ceil(picture.width / stride), Math.ceil(picture.height / stride)];
  const values = Float32Array.from({ length: channels * height * width }, (_, index) => {
    const channel = Math.floor(index / (height * width));
    const [y, x] = [Math.floor(index / width) % height, index % width];
    return pixels[(channel * picture.height + y * stride) * picture.width + x * stride];
  });
  const range = extent(values) as [number, number];
  return drawTiles(values, values.length, { width, height, channels, order: "rows" }, { range });
}
