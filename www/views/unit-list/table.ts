/** What is known of every unit, and how that is sorted and searched. It has no DOM. */

import { range } from "d3-array";
import { formatNumber } from "../../../lib/format.ts";
import type { NameOf } from "../figures/example-names.ts";

/** The examples that stand for a unit. */
export const STRONGEST = 16;

export interface UnitTable {
  /** How many training examples it was measured on. */
  count: number;
  /** How often each unit is on. */
  shares: Float64Array;
  peaks: Float64Array;
  dead: boolean[];
  twins: boolean[];
  /** `STRONGEST` examples for each unit, filled up with −1. One array is quick to post. */
  strongest: Int32Array;
}

/** The unit with the least rank comes first. */
export const ORDERS = {
  "By number": () => 0,
  "Most often on": ({ shares }, unit) => -shares[unit],
  "Least often on": ({ shares }, unit) => shares[unit],
  "Highest peak": ({ peaks }, unit) => -peaks[unit],
  "Dead first": ({ dead }, unit) => -dead[unit],
  "Twins first": ({ twins }, unit) => -twins[unit],
} satisfies Record<string, (table: UnitTable, unit: number) => number>;

export type Order = keyof typeof ORDERS;

export function strongestOf({ strongest }: UnitTable, unit: number): number[] {
  const examples = strongest.subarray(unit * STRONGEST, (unit + 1) * STRONGEST);
  return [...examples].filter((example) => example >= 0);
}

export function stateOf({ dead, twins }: UnitTable, unit: number): string {
  return dead[unit] ? "dead" : twins[unit] ? "twin" : "";
}

/** Two digits, however rare: 0.00015 → "0.015%". */
export function formatHowOften(share: number): string {
  return `${formatNumber(100 * share, 2)}%`;
}

/** Whether a name begins with what is searched for, in any letter case. */
export function matcher(search: string): (name: string) => boolean {
  const start = search.trim().toLowerCase();
  return (name) => start !== "" && name.toLowerCase().startsWith(start);
}

/** A search finds a unit by its number, by its state, or by one of its strongest examples. */
export function arrange(table: UnitTable, nameOf: NameOf, order: Order, search: string): number[] {
  const [text, matches] = [search.trim().toLowerCase(), matcher(search)];
  const isFound = (unit: number) =>
    matches(String(unit + 1)) ||
    stateOf(table, unit) === text ||
    strongestOf(table, unit).some((example) => matches(nameOf(example)));
  const units = range(table.shares.length);
  const rank = ORDERS[order];
  return (text ? units.filter(isFound) : units).sort(
    (first, second) => rank(table, first) - rank(table, second) || first - second,
  );
}
