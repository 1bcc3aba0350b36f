/** Filling the gaps that a view's prose leaves for pictures and numbers. */

import { formatNumber } from "../../../lib/format.ts";
import type { Raster } from "../../../lib/tiles.ts";
import { paintBitmap } from "../../shared/canvas.ts";
import { element, setText } from "../../shared/dom.ts";
import type { Mosaic } from "../inspector/mosaics.ts";
import "./slots.css";

/** Writes each text into every `[data-value="{name}"]` within `root`. */
export function fillValues(root: HTMLElement, values: Record<string, string>): void {
  for (const slot of root.querySelectorAll<HTMLElement>("[data-value]")) {
    const text = values[slot.dataset.value ?? ""];
    if (text !== undefined) setText(slot, text);
  }
}

/**
 * Paints each mosaic into every `<figure data-mosaic="{name}" data-alt="…">` within `root`, and
 * writes the extremes of its values into that figure's `[data-value="extremes"]`.
 */
export function fillMosaics(root: HTMLElement, mosaics: Record<string, Mosaic>): void {
  for (const figure of root.querySelectorAll<HTMLElement>("[data-mosaic]")) {
    const mosaic = mosaics[figure.dataset.mosaic ?? ""];
    if (!mosaic) continue;
    const extremes = `${signed(mosaic.low, 2)} to ${signed(mosaic.high, 2)}`;
    paintInto(figure, mosaic.raster, `${figure.dataset.alt}; values from ${extremes}`);
    fillValues(figure, { extremes });
  }
}

/** Paints the canvas at the start of `holder`, and first makes it if there is none. */
export function paintInto(holder: HTMLElement, raster: Raster, description: string): void {
  let canvas = holder.querySelector("canvas");
  if (!canvas) {
    canvas = element("canvas", { role: "img" });
    holder.prepend(canvas);
  }
  canvas.setAttribute("aria-label", description);
  paintRaster(canvas, raster);
}

/** Crisp when enlarged. When reduced it is smoothed, since dropping pixels would invent patterns. */
export function paintRaster(canvas: HTMLCanvasElement, raster: Raster): void {
  paintBitmap(canvas, raster);
  const reduced = canvas.isConnected && raster.width > canvas.clientWidth * devicePixelRatio;
  canvas.classList.toggle("pixels", !reduced);
}

/** With a true minus sign, and an exponent for what is small. */
export function signed(value: number, digits = 3): string {
  const small = value !== 0 && Math.abs(value) < 0.001;
  const text = small ? value.toExponential(digits - 1) : formatNumber(value, digits);
  return text.replace(/^-/, "−");
}

/** Two decimals, unless a dictionary's scale makes them too many or too few. */
export function formatActivation(value: number): string {
  return value >= 0.01 && value < 10 ? value.toFixed(2) : formatNumber(value, value < 10 ? 1 : 3);
}
