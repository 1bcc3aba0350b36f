/** Numbers and errors as text, the same on the page, in the library and in a terminal. */

const grouped = new Intl.NumberFormat("en");

/** 10000 → "10,000" */
export function formatCount(value: number): string {
  return grouped.format(value);
}

/** (1, "unit") → "1 unit"; (25, "unit") → "25 units" */
export function formatCountOf(value: number, noun: string): string {
  return `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** An estimate has fewer digits, and says what it is: ≈12.14. */
export function formatCost(value: number, { estimate }: { estimate?: boolean } = {}): string {
  return estimate ? `≈${value.toFixed(value < 10 ? 3 : 2)}` : value.toFixed(4);
}

/** 0.4603 → "46.0%" */
export function formatShare(value: number): string {
  return `${(100 * value).toFixed(value < 10 ? 1 : 0)}%`;
}

/** Mini-batches make parts of an evaluation: 3.46 → "3.5". */
export function formatEvaluations(value: number): string {
  return Number.isInteger(value) ? String(value) : value.toFixed(1);
}

/** At most `digits` significant digits, with an exponent only when tiny: 0.0001, 3.1e-11. */
export function formatNumber(value: number, digits = 3): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

export function describeWhitening(share: number): string {
  return `Whitening the examples: ${Math.floor(100 * share)}%`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** "a.jpg, b.jpg and 3 more" */
export function formatNames(names: string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${formatCount(more)} more` : "");
}
