/** The line under the filters. */

import { formatCount, formatCountOf, formatNumber } from "../../lib/format.ts";
import type { Checkpoint } from "../../lib/types.ts";
import type { TrainingData } from "../run/messages.ts";

export function describeFilters({ model, units, point }: Checkpoint, data: TrainingData): string {
  const collapsed = units.collapsed.filter(Boolean).length;
  if (collapsed > 0) {
    const count = `${formatCount(collapsed)} of ${formatCountOf(model.hidden, "unit")} collapsed`;
    const cause =
      point.lambda > 0
        ? "weight decay outweighs what they could explain. Lower λ or raise ρ to bring them back."
        : "their activation no longer varies. Change β or ρ to bring them back.";
    return `${count}, drawn flat: ${cause}`;
  }
  const { width, height } = data.tile;
  const examples = `${formatCount(data.count)} ${data.kind === "images" ? "patches" : "examples"}`;
  return `Each tile is the ${width}×${height} pattern that excites one unit most, learned from ${examples} without labels. Pick one for a closer look.`;
}

export function describeUnit({ units, point }: Checkpoint, unit: number): string {
  const activation = `mean activation ρ̂ = ${formatNumber(units.rhoHat[unit])}, target ρ = ${point.rho}`;
  const collapse = units.collapsed[unit] ? " It has collapsed: it answers all examples alike." : "";
  return `Unit ${unit + 1}: ${activation}.${collapse}`;
}
