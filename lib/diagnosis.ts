/** What is wrong with the filters, why, and the way back. tests/node/captions.test.ts takes each way. */

import type { Appearance } from "./appearance.ts";
import { clamp } from "./clamp.ts";
import {
  changesBetween,
  listSettings,
  penaltiesOf,
  presetSettings,
  settingNamed,
} from "./settings.ts";
import type { Checkpoint, HistoryPoint, Optimizer, Settings } from "./types.ts";

/** The filters on show, and how they came about. */
export interface Shown extends Pick<Checkpoint, "units" | "point"> {
  appearance: Appearance;
  settings: Settings;
  history: readonly HistoryPoint[];
  converged: boolean;
  /** The model's measures, where they are known. */
  unexplained?: number;
  active?: number;
}

export interface Remedy {
  cause: string;
  /** Empty if no setting is known to help. */
  changes: Partial<Settings>;
}

export interface Diagnosis {
  /** `collapse` is of any number of units. */
  seen: "speckle" | "blobs" | "collapse";
  /** Null while more training may be all that they need. */
  remedy: Remedy | null;
}

/** Under good settings, filters have formed after this many steps. */
const STEPS_TO_FORM: Record<Optimizer, number> = {
  preconditioned: 60,
  minibatch: 60,
  classic: 400,
  descent: 20_000,
};
/** Multiples of the experiment's own β and ρ, beyond which its code is no longer sparse. */
const WEAK_BETA = 1 / 4;
const DENSE_RHO = 3;

const OUT_OF_REACH: Remedy = {
  cause: "a sigmoid cannot output ZCA’s negative values",
  changes: { decoder: "linear" },
};
const OUTWEIGHED = "weight decay outweighs their use";

export function diagnose(shown: Shown): Diagnosis | null {
  const { appearance, units, settings } = shown;
  const isFormless = appearance === "speckle" || appearance === "blobs";
  if (!isFormless && !units.collapsed.includes(true)) return null;
  const seen = isFormless ? appearance : "collapse";
  if (settings.whitening === "zca" && settings.decoder === "sigmoid") {
    return { seen, remedy: hasHadTime(shown) ? OUT_OF_REACH : null };
  }
  // A collapse takes so few steps that waiting would make the words flicker under a dragged slider.
  const atOnce = !isFormless && isHarsh(settings);
  if (!atOnce && !hasHadTime(shown)) return { seen, remedy: null };
  return { seen, remedy: isFormless ? remedyForFormless(settings) : remedyForCollapse(settings) };
}

export function describeRemedy({ cause, changes }: Remedy): string {
  const advice = listSettings(changes);
  return `${cause}.${advice && ` Try ${advice}.`}`;
}

function hasHadTime({ point, settings, history, converged }: Shown): boolean {
  const isChange = ({ event, evaluations }: HistoryPoint) =>
    event !== "step" && evaluations <= point.evaluations;
  const since = history.findLast(isChange)?.iteration ?? 0;
  return converged || point.iteration - since >= STEPS_TO_FORM[settings.optimizer];
}

/** Whether decay presses harder on a unit than in the experiment. That goes by λ/ρ as well as λ. */
function isHarsh({ lambda, rho, preset }: Settings): boolean {
  const usual = presetSettings(preset);
  return lambda > usual.lambda || lambda / rho > usual.lambda / usual.rho;
}

function remedyForFormless(settings: Settings): Remedy {
  const { lambda, beta, rho, preset } = settings;
  const usual = presetSettings(preset);
  if (beta < WEAK_BETA * usual.beta) return goBack(settings, "β is too low to keep units quiet");
  if (rho > DENSE_RHO * usual.rho) return goBack(settings, "ρ is too high to keep units quiet");
  const isLenient = lambda < usual.lambda || lambda / rho < usual.lambda / usual.rho;
  if (isLenient) return goBack(settings, "there is too little weight decay");
  if (rho < usual.rho) return goBack(settings, "ρ is too low for this weight decay");
  return scaleDecay(settings, 3, "this model may need more weight decay");
}

function remedyForCollapse(settings: Settings): Remedy {
  const { lambda, beta, preset } = settings;
  if (lambda === 0) return goBack(settings, "with no weight decay, sigmoids get stuck");
  const isWeak = beta < WEAK_BETA * presetSettings(preset).beta;
  if (isWeak || isHarsh(settings)) return goBack(settings, OUTWEIGHED);
  return scaleDecay(settings, 1 / 2, OUTWEIGHED);
}

/** To all three of the experiment's penalties: one alone may lead from speckle into collapse. */
function goBack(settings: Settings, cause: string): Remedy {
  const usual = { ...settings, ...penaltiesOf(presetSettings(settings.preset)) };
  return { cause, changes: changesBetween(settings, usual) };
}

/** For other data, or another network, that the experiment's penalties do not suit. */
function scaleDecay(settings: Settings, factor: number, cause: string): Remedy {
  const { min, max } = settingNamed("lambda");
  const lambda = clamp(Number((factor * settings.lambda).toPrecision(1)), min, max);
  return { cause, changes: changesBetween(settings, { ...settings, lambda }) };
}
