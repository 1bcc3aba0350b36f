/** What is wrong with a model, why, and the way back. tests/node/captions.test.ts takes each way. */

import type { Appearance } from "./appearance.ts";
import { clamp } from "./clamp.ts";
import { changesBetween, listSettings, presetSettings, settingNamed } from "./settings.ts";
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
  /**
   * `collapse` is of any number of units, and `dead` of many of a dictionary's. Its code is `dense` or
   * `silent` with too many units on, or too few. `nothing` is what a model explains.
   */
  seen: "speckle" | "blobs" | "collapse" | "dead" | "dense" | "silent" | "nothing";
  /** Null while more training may be all that they need. */
  remedy: Remedy | null;
}

/** A model that leaves more unexplained is hardly better than the mean example. */
const NOTHING_EXPLAINED = 0.98;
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

/** The same for a dictionary, whose steps are several mini-batches each. */
const DICTIONARY_STEPS = 25;
/** A few dead units are usual in a dictionary. This share of them is not. */
const MANY_DEAD = 1 / 10;
/** With this share of its units on for each example, a code is not sparse. */
const DENSE_SHARE = 1 / 4;
/** Among a handful of units, any code is dense. */
const FEWEST_DENSE = 8;
/** With fewer units on for each, most examples have none. */
const FEWEST_ACTIVE = 1 / 2;

const OUT_OF_REACH: Remedy = {
  cause: "a sigmoid cannot output ZCA’s negative values",
  changes: { decoder: "linear" },
};
const OUTWEIGHED = "weight decay outweighs their use";

export function explainsNothing({ unexplained }: { unexplained: number }): boolean {
  return unexplained > NOTHING_EXPLAINED;
}

export function diagnose(shown: Shown): Diagnosis | null {
  return shown.settings.sparsity === "kl" ? diagnoseKl(shown) : diagnoseDictionary(shown);
}

function diagnoseKl(shown: Shown): Diagnosis | null {
  const { units, settings } = shown;
  const formless = formlessIn(shown);
  const seen = formless ?? (units.collapsed.includes(true) ? "collapse" : nothingIn(shown));
  if (!seen) return null;
  const isFormless = formless !== null;
  if (settings.whitening === "zca" && settings.decoder === "sigmoid") {
    return { seen, remedy: hasHadTime(shown) ? OUT_OF_REACH : null };
  }
  // A collapse takes so few steps that waiting would make the words flicker under a dragged slider.
  const atOnce = !isFormless && isHarsh(settings);
  if (!atOnce && !hasHadTime(shown)) return { seen, remedy: null };
  return { seen, remedy: isFormless ? remedyForFormless(settings) : remedyForCollapse(settings) };
}

function diagnoseDictionary(shown: Shown): Diagnosis | null {
  const { units, settings } = shown;
  const dead = units.collapsed.filter(Boolean).length;
  const seen = faultOfDictionary(shown, dead);
  if (!seen) return null;
  // Waiting would make the words flicker under a dragged slider.
  const atOnce = settings.sparsity === "topk" && seen !== "dead" && isDense(shown);
  if (!atOnce && !hasHadTime(shown)) return { seen, remedy: null };
  const remedy = settings.sparsity === "topk" ? remedyForTopK : remedyForL1;
  return { seen, remedy: remedy(seen, settings, dead) };
}

function faultOfDictionary(shown: Shown, dead: number): Diagnosis["seen"] | null {
  const { settings, active = FEWEST_ACTIVE } = shown;
  const { sparsity, k, l1, hidden, preset } = settings;
  const usual = presetSettings(preset);
  if (nothingIn(shown)) return "nothing";
  if (dead > MANY_DEAD * hidden) return "dead";
  // With no weight decay, filters are somewhat rough under the best of settings.
  const isLenient = sparsity === "topk" ? k > usual.k : l1 < usual.l1;
  if (isLenient && formlessIn(shown)) return formlessIn(shown);
  if (isDense(shown)) return "dense";
  return sparsity === "l1" && active < FEWEST_ACTIVE ? "silent" : null;
}

function isDense({ settings: { sparsity, k, hidden }, active = 0 }: Shown): boolean {
  const on = sparsity === "topk" ? Math.min(k, hidden) : active;
  return on > Math.max(FEWEST_DENSE, DENSE_SHARE * hidden);
}

function formlessIn({ appearance }: Shown): "speckle" | "blobs" | null {
  return appearance === "speckle" || appearance === "blobs" ? appearance : null;
}

/** Every run begins by explaining nothing, which is no fault. */
function nothingIn(shown: Shown): "nothing" | null {
  const { unexplained = 0 } = shown;
  return explainsNothing({ unexplained }) && hasHadTime(shown) ? "nothing" : null;
}

export function describeRemedy({ cause, changes }: Remedy): string {
  const advice = listSettings(changes);
  return `${cause}.${advice && ` Try ${advice}.`}`;
}

function hasHadTime({ point, settings, history, converged }: Shown): boolean {
  const isChange = ({ event, evaluations }: HistoryPoint) =>
    event !== "step" && evaluations <= point.evaluations;
  const since = history.findLast(isChange)?.iteration ?? 0;
  const steps = settings.sparsity === "kl" ? STEPS_TO_FORM[settings.optimizer] : DICTIONARY_STEPS;
  return converged || point.iteration - since >= steps;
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
  const { lambda, beta, rho } = presetSettings(settings.preset);
  return towards(settings, cause, { lambda, beta, rho });
}

/** For other data, or another network, that the experiment's penalties do not suit. */
function scaleDecay(settings: Settings, factor: number, cause: string): Remedy {
  return towards(settings, cause, { lambda: scaled("lambda", settings.lambda, factor) });
}

function remedyForTopK(seen: Diagnosis["seen"], settings: Settings, dead: number): Remedy {
  const { k, hidden, preset } = settings;
  const usual = presetSettings(preset);
  if (seen === "dead") return fewerUnits(settings, dead);
  if (seen === "nothing") {
    const more = { k: Math.max(k, usual.k), hidden: Math.max(hidden, usual.hidden) };
    return towards(settings, "so few units cannot describe these examples", more);
  }
  const cause =
    "k is so high that any mixture of units will do, so none has to stand for one thing";
  return towards(settings, cause, { k: k > usual.k ? usual.k : Math.ceil(k / 2) });
}

function remedyForL1(seen: Diagnosis["seen"], settings: Settings, dead: number): Remedy {
  const { l1, preset } = settings;
  const usual = presetSettings(preset).l1;
  if (seen === "dead" && l1 <= usual) return fewerUnits(settings, dead);
  if (seen === "dead" || seen === "silent" || seen === "nothing") {
    const lower = l1 > usual ? usual : scaled("l1", l1, 1 / 2);
    return towards(settings, "α is so high that being on does not pay", { l1: lower });
  }
  const higher = l1 < usual ? usual : scaled("l1", l1, 2);
  return towards(settings, "α is too low to keep units quiet", { l1: higher });
}

function fewerUnits(settings: Settings, dead: number): Remedy {
  const hidden = Math.max(1, settings.hidden - dead);
  return towards(settings, "these examples have no use for so many", { hidden });
}

function towards(settings: Settings, cause: string, better: Partial<Settings>): Remedy {
  return { cause, changes: changesBetween(settings, { ...settings, ...better }) };
}

/** A round number that the slider can show. */
function scaled(name: "lambda" | "l1", value: number, factor: number): number {
  const { min, max } = settingNamed(name);
  return clamp(Number((factor * value).toPrecision(1)), min, max);
}
