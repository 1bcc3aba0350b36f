/** The values that a slider stops at: round numbers, so that links and boxes stay readable. */

import type { NumberSetting } from "../../lib/settings.ts";

const STOPS_PER_DECADE = 20;
const LINEAR_STEPS = 300;
const WHOLE_STOPS_PER_OCTAVE = 4;

export function stopsOf({ min, max, scale, integer, orZero }: NumberSetting): number[] {
  if (integer) return wholeStops(min, max);
  const steps =
    scale === "log" ? Math.round(Math.log10(max / min) * STOPS_PER_DECADE) : LINEAR_STEPS;
  const stops = Array.from({ length: steps + 1 }, (_, step) =>
    scale === "log"
      ? Number((min * 10 ** (step / STOPS_PER_DECADE)).toPrecision(2))
      : Number((min + ((max - min) * step) / steps).toPrecision(3)),
  );
  return orZero ? [0, ...stops] : stops;
}

/** Each number up to 8, then 10, 12, 14, 16, 20, 24 and so on. */
function wholeStops(min: number, max: number): number[] {
  const stops = [];
  for (let stop = min; stop <= max; ) {
    stops.push(stop);
    stop += Math.max(1, 2 ** Math.floor(Math.log2(stop)) / WHOLE_STOPS_PER_OCTAVE);
  }
  return stops;
}

export function nearestStop(stops: number[], value: number): number {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}
