/** The one table of settings. It drives the controls, the URL, validation and the command's flags. */

import type { PresetName, Settings, Tile } from "./types.ts";

export type SettingName = keyof Settings;

interface Described {
  /** The key in `Settings`, in the URL and, after `--`, on the command line. */
  name: SettingName;
  /** The letter that the formulas use, where they have one. */
  symbol?: string;
  label: string;
  /** One sentence for a tooltip or for `--help`. */
  help: string;
  /** What a change affects: the running model, a fresh model, or the examples as well. */
  affects: "training" | "model" | "data";
}

export interface NumberSetting extends Described {
  kind: "number";
  min: number;
  max: number;
  scale: "linear" | "log";
  integer?: true;
  /** 0 is allowed as well, although it lies below `min`. */
  orZero?: true;
}

export interface ChoiceSetting extends Described {
  kind: "choice";
  choices: readonly { value: string | number; label: string }[];
}

export type Setting = NumberSetting | ChoiceSetting;

export const SETTINGS: readonly Setting[] = [
  {
    name: "preset",
    label: "experiment",
    help: "The bundled data, and the default of every other setting.",
    affects: "data",
    kind: "choice",
    choices: [
      { value: "natural", label: "natural scenes" },
      { value: "digits", label: "handwritten digits" },
      { value: "colour", label: "colour patches" },
    ],
  },
  {
    name: "lambda",
    symbol: "λ",
    label: "weight decay",
    help: "How strongly large weights are penalised.",
    affects: "training",
    kind: "number",
    min: 1e-6,
    max: 0.1,
    scale: "log",
    orZero: true,
  },
  {
    name: "beta",
    symbol: "β",
    label: "sparsity weight",
    help: "How strongly each unit's mean activation is pulled towards ρ.",
    affects: "training",
    kind: "number",
    min: 0,
    max: 30,
    scale: "linear",
  },
  {
    name: "rho",
    symbol: "ρ",
    label: "target activation",
    help: "The mean activation that each hidden unit should have.",
    affects: "training",
    kind: "number",
    min: 0.001,
    max: 0.5,
    scale: "log",
  },
  {
    name: "seed",
    label: "seed",
    help: "Fixes the patches and the initial weights.",
    affects: "data",
    kind: "number",
    min: 0,
    max: 2 ** 32 - 1,
    scale: "linear",
    integer: true,
  },
  {
    name: "hidden",
    symbol: "h",
    label: "hidden units",
    help: "The number of filters to learn.",
    affects: "model",
    kind: "number",
    min: 1,
    max: 1024,
    scale: "log",
    integer: true,
  },
  {
    name: "patch",
    label: "patch size",
    help: "The side of a patch in pixels; ready-made examples keep their own size.",
    affects: "data",
    kind: "number",
    min: 4,
    max: 32,
    scale: "linear",
    integer: true,
  },
  {
    name: "examples",
    symbol: "m",
    label: "examples",
    help: "The number of patches to cut, or the most ready-made examples to use.",
    affects: "data",
    kind: "number",
    min: 10,
    max: 2_000_000,
    scale: "log",
    integer: true,
  },
  {
    name: "channels",
    label: "channels",
    help: "Whether patches are cut in grey or in colour.",
    affects: "data",
    kind: "choice",
    choices: [
      { value: 1, label: "grey" },
      { value: 3, label: "colour" },
    ],
  },
  {
    name: "resolution",
    label: "image size",
    help: "Images are reduced until their shorter side is at most this many pixels.",
    affects: "data",
    kind: "number",
    min: 32,
    max: 512,
    scale: "log",
    integer: true,
  },
  {
    name: "whitening",
    label: "whitening",
    help: "How the correlation between neighbouring pixels is removed.",
    affects: "data",
    kind: "choice",
    choices: [
      { value: "spectrum", label: "flatten each image's spectrum" },
      { value: "zca", label: "ZCA of the examples" },
      { value: "none", label: "none" },
    ],
  },
  {
    name: "decoder",
    label: "decoder",
    help: "The output layer: a sigmoid gives values in (0, 1), a linear one any value.",
    affects: "model",
    kind: "choice",
    choices: [
      { value: "sigmoid", label: "sigmoid" },
      { value: "linear", label: "linear" },
    ],
  },
  {
    name: "optimizer",
    label: "optimiser",
    help: "The method that minimises the cost.",
    affects: "training",
    kind: "choice",
    choices: [
      { value: "preconditioned", label: "preconditioned L-BFGS" },
      { value: "classic", label: "classic L-BFGS" },
      { value: "descent", label: "gradient descent" },
    ],
  },
];

const NATURAL: Settings = {
  preset: "natural",
  lambda: 1e-4,
  beta: 3,
  rho: 0.01,
  seed: 1,
  hidden: 25,
  patch: 8,
  examples: 10_000,
  channels: 1,
  resolution: 512,
  whitening: "spectrum",
  decoder: "sigmoid",
  optimizer: "preconditioned",
};

const DIFFERENCES_FROM_NATURAL: Record<PresetName, Partial<Settings>> = {
  natural: {},
  digits: { lambda: 3e-3, rho: 0.1, hidden: 196, patch: 28, whitening: "none" },
  colour: {
    lambda: 3e-3,
    beta: 5,
    rho: 0.035,
    hidden: 100,
    examples: 20_000,
    channels: 3,
    resolution: 192,
    whitening: "zca",
    decoder: "linear",
  },
};

export function presetSettings(preset: PresetName): Settings {
  return { ...NATURAL, ...DIFFERENCES_FROM_NATURAL[preset], preset };
}

/** The experiment whose examples have this many values, or else the first. */
export function presetFitting(visible: number): PresetName {
  const fits = (preset: PresetName) => {
    const { patch, channels } = presetSettings(preset);
    return patch * patch * channels === visible;
  };
  return (Object.keys(DIFFERENCES_FROM_NATURAL) as PresetName[]).find(fits) ?? "natural";
}

type ChoiceName = "preset" | "channels" | "whitening" | "decoder" | "optimizer";
type SettingOf<Name> = Name extends ChoiceName ? ChoiceSetting : NumberSetting;

export function settingNamed<Name extends SettingName>(name: Name): SettingOf<Name> {
  const setting = SETTINGS.find((entry) => entry.name === name);
  if (!setting) throw new Error(`There is no setting named "${name}".`);
  return setting as SettingOf<Name>;
}

export function choiceLabel<Name extends ChoiceName>(name: Name, value: Settings[Name]): string {
  const { choices } = settingNamed<ChoiceName>(name);
  return choices.find((choice) => choice.value === value)?.label ?? String(value);
}

/** Finding a ZCA takes time in the cube of a patch's values, and has no progress to report. */
export function isSlowToPrepare({ whitening, patch, channels }: Settings): boolean {
  return whitening === "zca" && patch * patch * channels > 1500;
}

/** Whether examples of this shape could be patches that are cut from images. */
export function isPatchShape({ width, height }: Tile): boolean {
  return width === height && allows(settingNamed("patch"), width);
}

/** The values that a setting allows, in words: "a number from 0 to 30". */
export function allowedValues(setting: Setting): string {
  if (setting.kind === "choice") {
    const values = setting.choices.map((choice) => String(choice.value));
    return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(values);
  }
  const kind = setting.integer ? "a whole number" : "a number";
  return `${setting.orZero ? "0, or " : ""}${kind} from ${setting.min} to ${setting.max}`;
}

/** `Number` alone would also take "", "0x10" and "Infinity". */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const LONGEST_QUOTE = 40;

/** Reads a setting as typed in a box, a link or a flag. Throws unless the value is allowed. */
export function parseSetting<Name extends SettingName>(name: Name, text: string): Settings[Name] {
  const trimmed = text.trim();
  // Adding 0 turns −0 into 0.
  const value = DECIMAL.test(trimmed) ? Number(trimmed) + 0 : trimmed.toLowerCase();
  requireAllowed(settingNamed(name), value, text);
  return value as Settings[Name];
}

/** Throws for the first setting that is missing or not allowed. */
export function checkSettings(settings: Settings): void {
  for (const setting of SETTINGS) {
    const value = settings[setting.name];
    requireAllowed(setting, value, String(value));
  }
}

function requireAllowed(setting: Setting, value: unknown, text: string): void {
  if (allows(setting, value)) return;
  // JSON's quoting keeps control characters out of a terminal.
  const quote = JSON.stringify(text.slice(0, LONGEST_QUOTE));
  throw new Error(`The setting ${setting.name} must be ${allowedValues(setting)}, not ${quote}.`);
}

function allows(setting: Setting, value: unknown): boolean {
  if (setting.kind === "choice") return setting.choices.some((choice) => choice.value === value);
  if (typeof value !== "number" || (setting.integer && !Number.isInteger(value))) return false;
  return (value >= setting.min && value <= setting.max) || (value === 0 && setting.orZero === true);
}
