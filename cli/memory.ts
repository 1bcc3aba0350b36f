/** Giving memory back before training takes its own. */

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Below this many values, the copies do not matter. */
const MANY_VALUES = 10_000_000;

/**
 * Reading and preparing leave copies of the examples behind. Training makes so few objects that
 * the collector might leave them there for the whole run.
 */
export function dropCopies({ values }: { values: Float32Array }): void {
  if (values.length < MANY_VALUES) return;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
