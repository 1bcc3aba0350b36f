/** The lines under the filters and under the pinned ones. */

import { type Diagnosis, describeRemedy, diagnose, type Shown } from "../../lib/diagnosis.ts";
import { formatCost, formatCount, formatCountOf, formatNumber } from "../../lib/format.ts";
import { changesBetween, choiceLabel, listSettings } from "../../lib/settings.ts";
import type { HistoryPoint } from "../../lib/types.ts";
import type { TrainingData } from "../run/messages.ts";

export function describeFilters(shown: Shown, { tile, count, kind }: TrainingData): string {
  const diagnosis = diagnose(shown);
  if (diagnosis) return describeFault(diagnosis, shown);
  const examples = `${formatCount(count)} ${kind === "images" ? "patches" : "examples"}`;
  return `Each tile is the ${tile.width}×${tile.height} pattern that excites one unit most. Units learn from ${examples}, with no labels. Pick one to look closer.`;
}

export function describeUnit(shown: Shown, unit: number): string {
  const { units, point } = shown;
  const [name, rhoHat] = [`Unit ${unit + 1}`, `ρ̂ = ${formatNumber(units.rhoHat[unit])}`];
  const diagnosis = diagnose(shown);
  if (!diagnosis) return `${name}: mean activation ${rhoHat}, target ρ = ${point.rho}.`;
  const state = units.collapsed[unit] ? "collapsed" : rhoHat;
  return `${name}: ${state}. ${describeFault(diagnosis, shown)}`;
}

function describeFault(
  { seen, remedy }: Diagnosis,
  { units, settings, history, point }: Shown,
): string {
  const flat = formatCount(units.collapsed.filter(Boolean).length);
  const sight =
    seen === "collapse"
      ? `${flat} of ${formatCountOf(units.collapsed.length, "unit")} collapsed`
      : `The filters are ${seen}`;
  if (remedy) return `${sight}: ${describeRemedy(remedy)}`;
  if (seen === "collapse") return `${sight} for now. Such a unit answers all examples alike.`;
  if (settings.optimizer === "descent") {
    return `${sight} so far: gradient descent takes thousands of steps to shape them.`;
  }
  return history.some(
    ({ event, iteration }) => event === "change" && iteration > 0 && iteration <= point.iteration,
  )
    ? `${sight} so far: training has taken few steps under these settings.`
    : `${sight} so far: they start out random, and training takes some steps to shape them.`;
}

type Conditions = Pick<TrainingData, "source" | "settings" | "fingerprint">;

/** Names what the pinned run had that the present one has not. */
export function describePinned(
  point: HistoryPoint,
  pinned: Conditions,
  present: Conditions,
): string {
  const [own, other] = [pinned, present].map(({ source }) =>
    source.origin === "user" ? source.id : source.preset,
  );
  const { source } = pinned;
  const data = source.origin === "user" ? "your data" : choiceLabel("preset", source.preset);
  const changes = changesBetween(present.settings, pinned.settings);
  // Another experiment differs in nearly every setting.
  const named = changes.preset ? { preset: changes.preset } : changes;
  // Another pixel order makes another source of the same examples.
  const isSame = own === other || pinned.fingerprint.join() === present.fingerprint.join();
  const differences = isSame ? listSettings(named) : `on ${data}`;
  return `Pinned: cost ${formatCost(point.total, point)}${differences && `, ${differences}`}`;
}
