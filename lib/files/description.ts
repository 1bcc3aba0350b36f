/** Files are read before the model is known. This says what became of them, once it is. */

import type { Preparation, Scaling, Settings } from "../types.ts";
import { TABLES } from "../wasm/tables.ts";
import type { Decision } from "./types.ts";

interface Use {
  settings: Settings;
  preparation?: Preparation;
}

/** Only a sigmoid needs its examples within a range. */
function mayNormalise({ settings, preparation }: Use): boolean {
  return settings.sparsity === "kl" || !!preparation?.clip;
}

export function descriptionFor(use: Use, description: string): string {
  if (mayNormalise(use)) return description;
  const { alternatives = [] } = TABLES.decisions.find(({ name }) => name === "scaling") ?? {};
  const label = (scaling: Scaling) =>
    `${alternatives.find(({ value }) => value === scaling)?.label}.`;
  return description.replace(label("normalise"), label("unit"));
}

export function decisionFor(use: Use, decision: Decision): Decision {
  if (decision.name !== "scaling" || mayNormalise(use)) return decision;
  return {
    ...decision,
    value: decision.value === "normalise" ? "unit" : decision.value,
    alternatives: decision.alternatives.filter(({ value }) => value !== "normalise"),
  };
}
