/** The cost curve as a table, for CSV and for the `history` matrix of a saved model. */

import type { HistoryPoint } from "../types.ts";

export const HISTORY_COLUMNS = [
  "iteration",
  "evaluations",
  "total",
  "reconstruction",
  "decay",
  "sparsity",
  "lambda",
  "beta",
  "rho",
  "event",
] as const satisfies (keyof HistoryPoint)[];

/** A matrix holds an event as its index here. */
const EVENTS = ["start", "step", "change"] as const satisfies HistoryPoint["event"][];

export function historyCsv(history: readonly HistoryPoint[]): string {
  const rows = history.map((point) => HISTORY_COLUMNS.map((column) => point[column]));
  return [HISTORY_COLUMNS, ...rows].map((row) => `${row.join(",")}\n`).join("");
}

/** One row for each point, unrolled column by column. */
export function historyToMatrix(history: readonly HistoryPoint[]): Float64Array {
  return Float64Array.from(
    HISTORY_COLUMNS.flatMap((column) =>
      history.map((point) => (column === "event" ? EVENTS.indexOf(point.event) : point[column])),
    ),
  );
}

export function historyFromMatrix(matrix: Float64Array): HistoryPoint[] {
  const length = matrix.length / HISTORY_COLUMNS.length;
  return Array.from({ length }, (_, row) => {
    const cells = HISTORY_COLUMNS.map((column, at) => [column, matrix[at * length + row]]);
    const point = Object.fromEntries(cells);
    const event = EVENTS[point.event];
    if (!event || ![point.iteration, point.evaluations].every(isCount)) {
      throw new Error(`row ${row + 1} of history is not a point of a cost curve`);
    }
    return { ...point, event };
  });
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < 2 ** 32;
}
