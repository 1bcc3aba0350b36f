/** Which runs are stored: those that a link cannot bring back within seconds. */

import { formatCost, formatCountOf } from "../../lib/format.ts";
import { choiceLabel } from "../../lib/settings.ts";
import type { Run } from "../run/run.ts";

const LONG_SECONDS = 30;
/** v·h·m, to which the time of an evaluation is proportional. The natural scenes have 1.6e7. */
const HEAVY_WORK = 1e8;

/** Whether θ itself took long to make, or came from a file. */
export function isCostly({ seconds, origin }: Run): boolean {
  return !!origin.opened || seconds >= LONG_SECONDS;
}

export function shouldStore(run: Run): boolean {
  const {
    setup: { data },
    settings,
    latest,
  } = run;
  const heavy = data.visible * settings.hidden * data.count >= HEAVY_WORK;
  return data.source.origin === "user" || isCostly(run) || (heavy && latest.point.iteration > 0);
}

export function titleOf({ setup: { data }, settings, latest }: Run): string {
  const { source } = data;
  const name = source.origin === "user" ? source.name : choiceLabel("preset", source.preset);
  const { iteration, total } = latest.point;
  const model = settings.sparsity === "kl" ? "" : `${choiceLabel("sparsity", settings.sparsity)}, `;
  return `${name}, ${model}${formatCountOf(settings.hidden, "unit")}, iteration ${iteration}, cost ${formatCost(total, latest.point)}`;
}
