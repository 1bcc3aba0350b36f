/** The lines under the filters and under the pinned ones. */

import { type Diagnosis, describeRemedy, diagnose, type Shown } from "../../lib/diagnosis.ts";
import {
  formatCost,
  formatCount,
  formatCountOf,
  formatNumber,
  formatShare,
} from "../../lib/format.ts";
import { applicable, changesBetween, choiceLabel, listSettings } from "../../lib/settings.ts";
import type { HistoryPoint } from "../../lib/types.ts";
import type { ShownMeasures, TrainingData } from "../run/messages.ts";

export type ShownFilters = Shown & Pick<TrainingData, "tile" | "count" | "kind">;

export function describeFilters(shown: ShownFilters): string {
  const { tile, count, kind } = shown;
  const diagnosis = diagnose(shown);
  if (diagnosis) return describeFault(diagnosis, shown);
  const examples = `${formatCount(count)} ${kind === "images" ? "patches" : "examples"}`;
  return `Each tile is the ${tile.width}×${tile.height} pattern that excites one unit most. Units learn from ${examples}, with no labels. Pick one to look closer.`;
}

export function describeUnit(shown: ShownFilters, unit: number): string {
  const { units, point, settings } = shown;
  const [name, mean] = [`Unit ${unit + 1}`, formatNumber(units.rhoHat[unit])];
  const diagnosis = diagnose(shown);
  const fault = diagnosis ? ` ${describeFault(diagnosis, shown)}` : "";
  if (settings.sparsity !== "kl") {
    return `${name}: ${units.collapsed[unit] ? "dead" : `mean activation ${mean}`}.${fault}`;
  }
  if (!diagnosis) return `${name}: mean activation ρ̂ = ${mean}, target ρ = ${point.rho}.`;
  return `${name}: ${units.collapsed[unit] ? "collapsed" : `ρ̂ = ${mean}`}.${fault}`;
}

export function describeFault({ seen, remedy }: Diagnosis, shown: ShownFilters): string {
  const { units, settings, history, point, kind } = shown;
  const flat = formatCount(units.collapsed.filter(Boolean).length);
  const some = `${flat} of ${formatCountOf(units.collapsed.length, "unit")}`;
  const sight = {
    speckle: "The filters are speckle",
    blobs: "The filters are blobs",
    collapse: `${some} collapsed`,
    dead: `${some} are dead`,
    dense: kind === "images" ? "The edges dissolve" : "Many units are on at once",
    silent: "Most examples have no unit on",
    nothing: "The model explains nothing",
  }[seen];
  if (remedy) return `${sight}: ${describeRemedy(remedy)}`;
  if (seen === "collapse") return `${sight} for now. Such a unit answers all examples alike.`;
  if (seen === "dead") return `${sight} for now. Such a unit is on for no example.`;
  if (seen === "dense" || seen === "silent") return `${sight} for now.`;
  if (settings.sparsity === "kl" && settings.optimizer === "descent") {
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
  pinned: Conditions & { measures?: ShownMeasures },
  present: Conditions,
): string {
  const [own, other] = [pinned, present].map(({ source }) =>
    source.origin === "user" ? source.id : source.preset,
  );
  const { source } = pinned;
  const data = source.origin === "user" ? "your data" : choiceLabel("preset", source.preset);
  const changes = applicable(changesBetween(present.settings, pinned.settings), pinned.settings);
  // Another experiment differs in nearly every setting.
  const named = changes.preset ? { preset: changes.preset } : changes;
  // Another pixel order makes another source of the same examples.
  const isSame = own === other || pinned.fingerprint.join() === present.fingerprint.join();
  const differences = isSame ? listSettings(named) : `on ${data}`;
  // Costs cannot compare two models.
  const { measures } = pinned;
  const score =
    measures && changes.sparsity
      ? `${measures.estimate ? "≈" : ""}${formatShare(measures.unexplained)} unexplained`
      : `cost ${formatCost(point.total, point)}`;
  return `Pinned: ${score}${differences && `, ${differences}`}`;
}
