/** The one table of reading decisions. It drives the page's menus and the command's flags. */

import type { Choices, Decision } from "./types.ts";

interface DecisionEntry {
  label: string;
  /** Each value with its label; null where the values come from the file. */
  values: Record<string, string> | null;
}

const ORDERS = { columns: "column by column", rows: "row by row" };

export const DECISIONS = {
  variable: { label: "Array", values: null },
  content: {
    label: "Read as",
    values: {
      images: "images to cut patches from",
      colour: "one colour photograph",
      examples: "ready-made examples",
    },
  },
  axis: {
    label: "Counted along",
    values: { first: "the first axis (rows)", last: "the last axis (columns)" },
  },
  labels: {
    label: "Index or label",
    values: {
      none: "none: every value is a pixel",
      first: "before the pixels",
      last: "after the pixels",
      both: "before and after the pixels",
    },
  },
  order: { label: "Pixel order", values: ORDERS },
  scaling: {
    label: "Scaling",
    values: {
      unit: "used as they are",
      bytes: "divided by 255",
      normalise: "normalised to [0.1, 0.9]",
    },
  },
  whitened: { label: "Whitened", values: { yes: "already whitened", no: "not whitened yet" } },
  layout: { label: "Layout of θ", values: ORDERS },
} as const satisfies Record<keyof Choices, DecisionEntry>;

/** Refuses a value that is not in the table, as a flag or a stored choice may hold. */
export function checkChoices(choices: Choices): void {
  for (const [name, { values }] of Object.entries(DECISIONS)) {
    const value = choices[name as keyof Choices];
    if (value !== undefined && values && !Object.hasOwn(values, value)) {
      throw new Error(`${name} must be one of ${Object.keys(values).join(", ")}, not "${value}".`);
    }
  }
}

/** Puts words to a decision. Where the table has none, as for an array's name, the value is its own. */
export function labelDecision(name: keyof Choices, value: string, among: string[]): Decision {
  const { label, values }: DecisionEntry = DECISIONS[name];
  const alternatives = among.map((value) => ({ value, label: values?.[value] ?? value }));
  return { name, label, value, alternatives };
}
