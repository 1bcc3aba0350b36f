/** A mosaic in which one tile is picked, by pointer or with the arrow keys. */

import { element } from "../../shared/dom.ts";
import type { Mosaic } from "../inspector/mosaics.ts";
import { cellAt, outlineCell } from "./cells.ts";
import { paintRaster } from "./slots.ts";

/** `noun` names a tile. Returns the function that shows a mosaic and the picked tile. */
export function createMosaicPicker(
  container: HTMLElement,
  noun: string,
  onPick: (index: number) => void,
): (mosaic: Mosaic, picked: number) => void {
  const canvas = element("canvas", { "aria-hidden": "true" });
  const outline = element("div", { class: "picked-outline", hidden: true });
  const attributes = { role: "slider", tabindex: 0, "aria-valuemin": 1, "aria-valuenow": 1 };
  const picker = element(
    "div",
    { class: "mosaic-picker", "aria-label": `Pick a ${noun}`, ...attributes },
    canvas,
    outline,
  );
  container.prepend(picker);

  let [count, columns, picked] = [0, 1, 0];
  const rows = () => Math.ceil(count / columns);

  function mark(index: number): void {
    picked = Math.min(index, count - 1);
    picker.setAttribute("aria-valuemax", String(count));
    picker.setAttribute("aria-valuenow", String(picked + 1));
    picker.setAttribute("aria-valuetext", `${noun} ${index + 1}`);
    outline.hidden = index >= count;
    const cell = { column: picked % columns, row: Math.floor(picked / columns) };
    outlineCell(outline, cell, columns, rows());
  }
  function pick(index: number): void {
    if (index < 0 || index >= count) return;
    mark(index);
    onPick(index);
  }

  picker.addEventListener("click", (event) => {
    const { column, row } = cellAt(event, canvas, columns, rows());
    pick(row * columns + column);
  });
  picker.addEventListener("keydown", (event) => {
    const targets: Record<string, number> = {
      ArrowLeft: picked - 1,
      ArrowRight: picked + 1,
      ArrowUp: picked - columns,
      ArrowDown: picked + columns,
      Home: 0,
      End: count - 1,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    pick(targets[event.key]);
  });

  return (mosaic, index) => {
    ({ count, columns } = mosaic);
    paintRaster(canvas, mosaic.raster);
    mark(index);
  };
}
