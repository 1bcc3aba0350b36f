/** Going on from a saved model or a bare θ. */

import { fastCostAndGradient } from "../lib/model.ts";
import { prepare } from "../lib/prepare.ts";
import { isDecorrelated, reusePreparation, sameError } from "../lib/reuse-preparation.ts";
import { SETTINGS } from "../lib/settings.ts";
import type { SavedRun, Source } from "../lib/types.ts";
import { isSameFile } from "./outputs.ts";
import { note } from "./terminal.ts";
import { givenSettings, type TrainFlags } from "./train-flags.ts";
import type { Plan } from "./train-loop.ts";

/** A saved preparation no longer applies once one of these changes. */
const PREPARING_SETTINGS = ["whitening", "patch", "channels", "resolution"] as const;

export async function resume(
  run: SavedRun,
  source: Source,
  flags: TrainFlags,
  knowsPreparation: boolean,
): Promise<Plan> {
  const { model, history } = run;
  for (const name of ["hidden", "decoder"] as const) {
    if (flags[name] !== undefined && flags[name] !== model[name]) {
      throw new Error(`--${name} ${flags[name]} does not fit the model, which has ${model[name]}.`);
    }
  }
  const settings = { ...run.settings, ...givenSettings(flags) };
  const reuse =
    knowsPreparation && PREPARING_SETTINGS.every((name) => settings[name] === run.settings[name]);
  const preparation = reuse ? reusePreparation(run.preparation, source) : undefined;
  const dataset = await prepare(source, settings, { preparation });
  if (dataset.visible !== model.visible) {
    throw new Error(
      `The model takes examples of ${model.visible} values, but this data has ${dataset.visible}.`,
    );
  }
  if (preparation && isDecorrelated(source, preparation)) {
    note("These examples have been through the model's ZCA already, so they are used as they are.");
  }
  // A model that has been trained knows better than a file's format which way up its filters are.
  const keepsTile = source.kind === "images" || (history.length > 0 && !flags.order);
  const tile = keepsTile ? run.tile : dataset.tile;
  return { dataset: { ...dataset, tile }, settings, theta: model.theta, history };
}

/** A model file does not hold its data, so it is easy to go on with the bundled data unawares. */
export async function noteOtherData(
  { model, history }: SavedRun,
  { dataset, settings }: Plan,
  flags: TrainFlags,
  isBundled: boolean,
): Promise<void> {
  const last = history.at(-1);
  if (!last || sameError((await fastCostAndGradient(model, dataset, settings)).cost, last)) return;
  const isChosen =
    !isBundled || SETTINGS.some(({ name, affects }) => affects === "data" && name in flags);
  const { from, out } = flags;
  if (!isChosen && from && out && (await isSameFile(from, out.path))) {
    throw new Error(
      `${from} was not trained on the bundled data: name its own files again, or save to another file.`,
    );
  }
  note("These are not the examples that the model was last trained on.");
}
