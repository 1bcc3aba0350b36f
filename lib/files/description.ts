/** The line that says what data was taken for, once the model is known. */

import type { Scaling } from "../types.ts";
import { TABLES } from "../wasm/tables.ts";

/** Files are read before the model is known, and only a sigmoid needs its examples within a range. */
export function withoutClipping(description: string): string {
  const { alternatives = [] } = TABLES.decisions.find(({ name }) => name === "scaling") ?? {};
  const label = (scaling: Scaling) =>
    `${alternatives.find(({ value }) => value === scaling)?.label}.`;
  return description.replace(label("normalise"), label("unit"));
}
