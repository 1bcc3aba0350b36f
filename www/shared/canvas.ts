/** Canvases that stay sharp, follow the theme, and show pixels as squares. */

import type { Raster } from "../../lib/tiles.ts";

export interface Surface {
  context: CanvasRenderingContext2D;
  /** In CSS pixels, as are the context's coordinates. */
  width: number;
  height: number;
}

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/** Clears a canvas and matches it to the size that CSS gives it. CSS must fix that size. */
export function clearSurface(canvas: HTMLCanvasElement): Surface {
  const { clientWidth: width, clientHeight: height } = canvas;
  resize(canvas, Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
  const context = contextOf(canvas);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}

/** One canvas pixel for each of the bitmap's; the class `pixels` enlarges them crisply. */
export function paintBitmap(canvas: HTMLCanvasElement, { width, height, rgba }: Raster): void {
  resize(canvas, width, height);
  contextOf(canvas).putImageData(new ImageData(rgba, width, height), 0, 0);
}

/** The present value of a token of styles/tokens.css, such as `token("decay")`. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Calls `draw` when the canvas first has a size, when that changes, and when the theme does. */
export function redrawOnChange(canvas: HTMLElement, draw: () => void): void {
  new ResizeObserver(() => draw()).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw());
}

function resize(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}
