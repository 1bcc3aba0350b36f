/** What a run arrived at: notes for a person, and the result for a program. */

import { diagnose, type Remedy } from "../lib/diagnosis.ts";
import { formatCount, formatCountOf, formatShare } from "../lib/format.ts";
import {
  explainsNothing,
  findDirections,
  heldOutUnexplained,
  type Measures,
  measures,
} from "../lib/measures.ts";
import { loadWords, plantedDirections } from "../lib/presets.ts";
import type { Dataset, Model } from "../lib/types.ts";
import { keepShowing, note, progress } from "./terminal.ts";
import type { Outcome, Plan } from "./train-loop.ts";

const STOP_WORDS: Record<Outcome["stop"], string> = {
  "flat-gradient": "Converged",
  "no-progress": "Converged",
  "precision-limit": "Converged",
  settled: "Settled",
  "max-evaluations": "Stopped at the limit",
  interrupted: "Interrupted",
};
const UNITS_SHOWN = 5;
const WORDS_SHOWN = 6;

export async function report(plan: Plan, outcome: Outcome, json = false): Promise<void> {
  const { dataset, settings, larger, bundled } = plan;
  const { model, point, iterations, evaluations, stop, build, workers } = outcome;
  const strongest = bundled === "words" ? WORDS_SHOWN : 0;
  const endProgress = keepShowing(() => progress("Measuring the model"));
  const [measured, heldOut] = await Promise.all([
    measures(model, dataset, { strongest }),
    larger ? heldOutUnexplained(model, larger, settings, dataset) : null,
  ]).finally(endProgress);

  noteEnd(outcome, measured);
  noteMeasures(measured, heldOut, model);
  noteAdvice(plan, outcome, measured);
  if (bundled === "words") await noteWords(measured, dataset);
  const planted = bundled === "planted" ? await countFound(model, dataset) : null;
  if (planted) note(`Found ${planted.found} of the ${planted.directions} planted directions.`);

  const { total: cost, reconstruction, decay, sparsity } = point;
  const { unexplained, active, dead, twins } = measured;
  const { visible, hidden } = model;
  const result = {
    ...{ cost, reconstruction, decay, sparsity, iterations, evaluations, stop },
    ...{ unexplained, active, dead, twins, heldOut, ...planted },
    ...{ visible, hidden, examples: dataset.count, collapsed: collapsedIn(outcome) },
    ...{ build, workers, settings },
  };
  console.log(json ? JSON.stringify(result) : cost);
}

function hasEndedByItself({ stop }: Outcome): boolean {
  return stop !== "max-evaluations" && stop !== "interrupted";
}

function collapsedIn({ units }: Outcome): number {
  return units.collapsed.filter(Boolean).length;
}

function noteEnd(outcome: Outcome, measured: Measures): void {
  const { stop, point, iterations, evaluations } = outcome;
  const isVain = hasEndedByItself(outcome) && explainsNothing(measured);
  const end = isVain ? "Ended, but the model explains nothing" : STOP_WORDS[stop];
  const effort = `${formatCountOf(iterations, "iteration")} and ${formatCountOf(evaluations, "evaluation")}`;
  note(`${end}: cost ${point.total.toFixed(6)} after ${effort}.`);
  if (stop === "settled" && !isVain) {
    const how = outcome.model.sparsity ? "as long as it gains at all" : "to the minimum";
    note(`More work would gain little; --converge goes on ${how}.`);
  }
}

function noteMeasures(measured: Measures, heldOut: number | null, { hidden }: Model): void {
  const { unexplained, active, dead, twins } = measured;
  const unseen = heldOut === null ? "" : `, and ${formatShare(heldOut)} on held-out examples`;
  const units = `${active.toFixed(1)} active for an example, ${formatCount(dead)} dead, ${formatCountOf(twins, "twin")}`;
  note(`Unexplained: ${formatShare(unexplained)}${unseen}.`);
  note(`Of ${formatCountOf(hidden, "unit")}: ${units}.`);
}

function noteAdvice({ settings }: Plan, outcome: Outcome, { unexplained, active }: Measures): void {
  const converged = hasEndedByItself(outcome);
  // Only the page judges what filters look like.
  const shown = { ...outcome, settings, converged, unexplained, active };
  const diagnosis = diagnose({ ...shown, appearance: "collapse" });
  if (!diagnosis) return;
  const lost = `${formatCount(collapsedIn(outcome))} of ${formatCount(settings.hidden)} units`;
  const faults: Partial<Record<typeof diagnosis.seen, string>> = {
    collapse: `${lost} have collapsed`,
    dead: `${lost} are dead`,
    dense: "The code is not sparse",
    nothing: "The model is hardly better than the mean example",
  };
  const { seen, remedy } = diagnosis;
  note(`${faults[seen]}${remedy ? `: ${inFlags(remedy)}` : "."}`);
}

function inFlags({ cause, changes }: Remedy): string {
  const flags = Object.entries(changes).map(([name, value]) => `--${name} ${value}`);
  return flags.length > 0 ? `${cause}. Try ${flags.join(" ")}.` : `${cause}.`;
}

/** The first units, which are a fair sample of them all. */
async function noteWords({ units }: Measures, { picked }: Dataset): Promise<void> {
  const words = await loadWords();
  const living = [...units.strongest.entries()].filter(([unit]) => !units.dead[unit]);
  for (const [unit, strongest] of living.slice(0, UNITS_SHOWN)) {
    const list = strongest.map(({ example }) => words[picked?.[example] ?? example]);
    note(`Unit ${unit + 1}: ${list.join(", ")}`);
  }
}

async function countFound(model: Model, { preparation }: Dataset) {
  const directions = await plantedDirections();
  const { found } = await findDirections(model, preparation, directions);
  return { found, directions: directions.count };
}
