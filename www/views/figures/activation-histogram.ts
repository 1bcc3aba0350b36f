/** The histogram of one unit's activations. */

import { max, sum } from "d3-array";
import { formatCount, formatNumber } from "../../../lib/format.ts";
import type { unitActivity } from "../unit/queries.ts";
import { barsOf, type Drawing } from "./plot.ts";

type Activity = ReturnType<typeof unitActivity>;

/** `examples` is what they are called. */
export function activationHistogram(activity: Activity, examples: string): Drawing {
  const { counts, reach, strongest, zeros } = activity;
  const highest = formatNumber(strongest[0]?.activation ?? 0, 2);
  const rest =
    zeros === null
      ? `${formatCount(counts[0])} ${examples} lie below ${reach / counts.length}`
      : `it is above 0 for ${formatCount(sum(counts))} ${examples}`;
  const y =
    zeros === null
      ? { from: 0.5, to: sum(counts), log: true }
      : { from: 0, to: Math.max(max(counts) ?? 0, 5) };
  return {
    x: { label: "activation", from: 0, to: reach },
    y: { label: `number of ${examples}`, ...y },
    marks: [{ kind: "bars", points: barsOf(counts, 0, reach), class: "accent" }],
    description: `A histogram of the unit's activations. The highest is ${highest}, and ${rest}.`,
  };
}
