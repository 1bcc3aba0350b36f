/** The planted directions against their units: a grid of cosines over a bar for each direction. */

import { range } from "d3-array";
import { clearSurface, paintBitmap, token } from "../../shared/canvas.ts";
import type { plantedMatches } from "./queries.ts";

export type Matches = Awaited<ReturnType<typeof plantedMatches>>;

/** In CSS pixels: the labels' strip at the left, and the gap above the bars. */
export const GUTTER = 34;
const GAP = 8;
const LABEL_HEIGHT = 16;
const BARS_SHARE = 0.2;
const FOUND_COSINE = 0.95;

const sheet = document.createElement("canvas");

export function paintMatches(
  canvas: HTMLCanvasElement,
  { matches, cosines }: Matches,
  picked: number | null,
): void {
  const { context, width, height } = clearSurface(canvas);
  const count = matches.length;
  const bottom = height - LABEL_HEIGHT;
  const [barsHeight, across] = [BARS_SHARE * bottom, width - GUTTER];
  const down = bottom - barsHeight - GAP;
  const [column, row] = [across / count, down / count];

  paintBitmap(sheet, { width: count, height: count, rgba: opacities(cosines) });
  context.imageSmoothingEnabled = Math.min(column, row) * devicePixelRatio < 1;
  context.drawImage(sheet, GUTTER, 0, across, down);
  // The cosines are only opacities so far, and this gives them the theme's colour.
  context.globalCompositeOperation = "source-in";
  context.fillStyle = token("accent");
  context.fillRect(GUTTER, 0, across, down);
  context.globalCompositeOperation = "source-over";

  for (const [found, colour] of [
    [false, "line-strong"],
    [true, "good"],
  ] as const) {
    context.fillStyle = token(colour);
    for (const at of range(count).filter((at) => matches[at].cosine > FOUND_COSINE === found)) {
      const bar = Math.max(0, matches[at].cosine) * barsHeight;
      context.fillRect(GUTTER + at * column, bottom - bar, 0.75 * column, bar);
      if (found)
        context.fillRect(GUTTER + (at - 0.25) * column, (at - 0.25) * row, 1.5 * column, 1.5 * row);
    }
  }
  const threshold = bottom - FOUND_COSINE * barsHeight;
  context.fillStyle = token("ink");
  context.fillRect(GUTTER - 3, Math.round(threshold), across + 3, 1);
  if (picked !== null) {
    context.strokeStyle = token("highlight");
    context.lineWidth = 1.5;
    context.strokeRect(GUTTER + picked * column - 1, 1, column + 1.5, bottom);
  }

  context.fillStyle = token("muted");
  context.font = `11px ${token("font-text")}`;
  context.textAlign = "right";
  context.fillText(String(FOUND_COSINE), GUTTER - 5, threshold + 4);
  context.fillText("0", GUTTER - 5, bottom);
  context.textAlign = "center";
  context.fillText("the directions, each with its best cosine", GUTTER + across / 2, height - 3);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText("their best units", -down / 2, GUTTER - 8);
  context.restore();
}

function opacities(cosines: Float32Array): Uint8ClampedArray<ArrayBuffer> {
  const rgba = new Uint8ClampedArray(4 * cosines.length);
  for (const [at, cosine] of cosines.entries()) rgba[4 * at + 3] = 255 * Math.abs(cosine);
  return rgba;
}
