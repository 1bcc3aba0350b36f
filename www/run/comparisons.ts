/** When two sets of settings count as the same. */

import { SETTINGS, type Setting } from "../../lib/settings.ts";
import type { Penalties, Settings } from "../../lib/types.ts";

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
