/** The cost curve: adding to it, and writing it as CSV. */

import type { HistoryPoint } from "./types.ts";
import { TABLES } from "./wasm/tables.ts";

/** A run that is taken up again starts by repeating its last point, which is left out. */
export function appendPoint(history: HistoryPoint[], point: HistoryPoint): void {
  if (point.event !== "start" || history.length === 0) history.push(point);
}

/** A curve with estimates has a further column, which marks them. */
export function historyCsv(history: readonly HistoryPoint[]): string {
  const columns = [...TABLES.historyColumns];
  if (history.some(({ estimate }) => estimate)) columns.push("estimate");
  const rows = history.map((point) => columns.map((column) => point[column] ?? false));
  return [columns, ...rows].map((row) => `${row.join(",")}\n`).join("");
}
