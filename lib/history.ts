/** The cost curve: adding to it, and writing it as CSV. */

import type { HistoryPoint } from "./types.ts";
import { TABLES } from "./wasm/tables.ts";

/** A run that is taken up again starts by repeating its last point, which is left out. */
export function appendPoint(history: HistoryPoint[], point: HistoryPoint): void {
  if (point.event !== "start" || history.length === 0) history.push(point);
}

/** Further columns mark the estimates, and give a dictionary's slider, if the curve has any. */
export function historyCsv(history: readonly HistoryPoint[]): string {
  const further = (["estimate", "k", "l1"] as const).filter((name) =>
    history.some((point) => (point[name] ?? false) !== false),
  );
  const columns = [...TABLES.historyColumns, ...further];
  const rows = history.map((point) => columns.map((column) => point[column] ?? false));
  return [columns, ...rows].map((row) => `${row.join(",")}\n`).join("");
}
