/** Which runs a map is made of, and how many workers it can afford. */

import { bisectCenter, cross, max, range, sum } from "d3-array";
import { clamp } from "../../../lib/clamp.ts";
import { presetSettings } from "../../../lib/settings.ts";
import type { Settings } from "../../../lib/types.ts";

export const SIDE = 5;
/** Enough for the default run to reach its edges; the cells of speckle would go on for far longer. */
export const MOST_EVALUATIONS = 120;
/** Enough for mini-batches to form the filters of a large problem. */
const FEWEST_EVALUATIONS = 10;
/** Between the two, a cell gets this much work, counted as v·h·m for each evaluation. */
const CELL_WORK = 1e10;

/** The values that each axis can take. A map uses five neighbours. */
export const LADDERS = {
  lambda: [1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1],
  rho: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5],
  beta: [0, 0.03, 0.3, 3, 30],
  hidden: [4, 9, 16, 25, 36, 64, 100, 196, 400, 625, 1024],
};
export type AxisName = keyof typeof LADDERS;

export interface PlannedCell {
  column: number;
  row: number;
  settings: Settings;
}

const MOST_WORKERS = 4;
const WORKERS_BYTES = 1.5e9;
const MOST_KEPT_BYTES = 500e6;

/** Five rising values, with the present one as near the middle as the ladder allows. */
export function axisValues(name: AxisName, settings: Settings): number[] {
  const ladder = LADDERS[name];
  const centre = settings[name] || presetSettings(settings.preset)[name];
  const nearest = bisectCenter(ladder.map(Math.log), Math.log(centre));
  const first = clamp(nearest - (SIDE - 1) / 2, 0, ladder.length - SIDE);
  return ladder.slice(first, first + SIDE);
}

/** The cells from the middle outwards. Row 0 is at the top and has the largest value. */
export function planCells(across: AxisName, up: AxisName, settings: Settings): PlannedCell[] {
  const [columns, rows] = [axisValues(across, settings), axisValues(up, settings).reverse()];
  const middle = (SIDE - 1) / 2;
  const distance = ({ column, row }: PlannedCell) => Math.hypot(column - middle, row - middle);
  return cross(range(SIDE), range(SIDE), (row, column): PlannedCell => {
    const changes = { [across]: columns[column], [up]: rows[row] };
    return { column, row, settings: { ...settings, ...changes, optimizer: "minibatch" } };
  }).sort((first, second) => distance(first) - distance(second));
}

/** The same for every cell, so that they compare. `hidden` is that of the middle one. */
export function evaluationsPerCell(
  { visible, count }: { visible: number; count: number },
  hidden: number,
): number {
  const affordable = Math.round(CELL_WORK / (visible * hidden * count));
  return clamp(affordable, FEWEST_EVALUATIONS, MOST_EVALUATIONS);
}

/** Each worker holds the examples twice, and its activations. Throws if the map is too large. */
export function affordableWorkers(
  cells: readonly PlannedCell[],
  { visible, count }: { visible: number; count: number },
  cores: number,
): number {
  const bytes = Float32Array.BYTES_PER_ELEMENT;
  const kept = sum(cells, ({ settings }) => 2 * visible * settings.hidden * bytes);
  if (kept > MOST_KEPT_BYTES) {
    throw new Error(
      `The map's models would need ${Math.ceil(kept / 1e6)} MB, and the limit is ${MOST_KEPT_BYTES / 1e6} MB: choose fewer hidden units or smaller patches.`,
    );
  }
  const hidden = max(cells, ({ settings }) => settings.hidden) ?? 0;
  const fitting = Math.floor(WORKERS_BYTES / (bytes * count * (2 * visible + hidden)));
  return Math.max(1, Math.min(cores, MOST_WORKERS, fitting));
}
