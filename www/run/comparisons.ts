/** When two settings, sources or points count as the same. */

import { SETTINGS, type Setting } from "../../lib/settings.ts";
import type { HistoryPoint, Penalties, Settings } from "../../lib/types.ts";

/** Whether any setting of the given kinds differs. */
export function differ(a: Settings, b: Settings, ...affecting: Setting["affects"][]): boolean {
  return SETTINGS.some(({ name, affects }) => affecting.includes(affects) && a[name] !== b[name]);
}

export function penaltiesOf({ lambda, beta, rho }: Penalties): Penalties {
  return { lambda, beta, rho };
}

export function samePenalties(a: Penalties, b: Penalties): boolean {
  return a.lambda === b.lambda && a.beta === b.beta && a.rho === b.rho;
}

/** The squared error depends on θ and the examples alone; the margin covers f32 and other builds. */
export function sameError(a: HistoryPoint, b: HistoryPoint): boolean {
  return Math.abs(a.reconstruction - b.reconstruction) <= 1e-4 * b.reconstruction;
}
