/** The settings for a thread with no WebAssembly. Their table is written in src/settings.rs. */

import type { Penalties, PresetName, Settings, Shape, Sparsity } from "./types.ts";
import type { Tables } from "./wasm/files.js";
import { TABLES } from "./wasm/tables.ts";

export type Setting = Tables["settings"][number];
export type SettingName = keyof Settings;
export type NumberSetting = Extract<Setting, { kind: "number" }>;
export type ChoiceSetting = Extract<Setting, { kind: "choice" }>;

export const SETTINGS: readonly Setting[] = TABLES.settings;

export function presetSettings(preset: PresetName): Settings {
  checkSetting("preset", preset);
  return { ...(TABLES.presets.find((one) => one.preset === preset) as Settings) };
}

/** Programs from before there were three models write out settings with no `sparsity`. */
export function completed(settings: Settings): Settings {
  const { sparsity, k, l1 } = presetSettings("natural");
  return settings?.sparsity === undefined ? { ...{ k, l1 }, ...settings, sparsity } : settings;
}

/** The experiment whose examples have this many values, if there is one. */
export function presetOfSize(visible: number): PresetName | undefined {
  return TABLES.presets.find((one) => sizeOf(one) === visible)?.preset;
}

/** That experiment, or else the first. */
export function presetFitting(visible: number): PresetName {
  return presetOfSize(visible) ?? "natural";
}

/** The number of values in a patch. */
export function sizeOf({ patch, channels }: Settings): number {
  return patch * patch * channels;
}

/** Whether a setting bears on the model that `settings` name. */
export function applies(name: SettingName, { sparsity }: Pick<Settings, "sparsity">): boolean {
  return (settingNamed(name).only ?? sparsity) === sparsity;
}

/** Those of `values` that bear on the model that `settings` name. */
export function applicable(
  values: Partial<Settings>,
  settings: Pick<Settings, "sparsity">,
): Partial<Settings> {
  const kept = SETTINGS.filter(({ name }) => name in values && applies(name, settings));
  return Object.fromEntries(kept.map(({ name }) => [name, values[name]]));
}

/** Those that every point of this model's curve has: λ, β and ρ, and a dictionary's own. */
export function slidersOf(sparsity: Sparsity): (keyof Penalties)[] {
  const own = (["k", "l1"] as const).filter((name) => applies(name, { sparsity }));
  return ["lambda", "beta", "rho", ...own];
}

/** With `sparsity`, only that model's `k` or `l1` is among them. */
export function penaltiesOf(from: Penalties, sparsity?: Sparsity): Penalties {
  const names = sparsity ? slidersOf(sparsity) : (["lambda", "beta", "rho", "k", "l1"] as const);
  const entries = names.map((name) => [name, from[name]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Of the model for examples of so many values. */
export function shapeOf(
  visible: number,
  {
    hidden,
    decoder,
    sparsity,
    k,
  }: Pick<Settings, "hidden" | "decoder" | "sparsity"> & Pick<Shape, "k">,
): Shape {
  if (sparsity === "kl") return { visible, hidden, decoder };
  return { visible, hidden, decoder: "linear", sparsity, ...(sparsity === "topk" && { k }) };
}

/** Those that act on a running model. */
export function trainingSettingsOf(settings: Settings): Penalties & Pick<Settings, "optimizer"> {
  return { ...penaltiesOf(settings), optimizer: settings.optimizer };
}

/** The settings of `after` that differ from those of `before`. */
export function changesBetween(before: Settings, after: Settings): Partial<Settings> {
  const changed = SETTINGS.filter(({ name }) => before[name] !== after[name]);
  return Object.fromEntries(changed.map(({ name }) => [name, after[name]]));
}

/** Whether any setting of the given kinds differs. */
export function differ(
  a: Partial<Settings>,
  b: Partial<Settings>,
  ...affecting: Setting["affects"][]
): boolean {
  return SETTINGS.some(({ name, affects }) => affecting.includes(affects) && a[name] !== b[name]);
}

type ChoiceName = "preset" | "sparsity" | "channels" | "whitening" | "decoder" | "optimizer";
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

/** `Number` alone would also take "", "0x10" and "Infinity". */
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const LONGEST_QUOTE = 40;

/**
 * Reads a setting as typed in a box, a link or a flag. Throws unless the controls offer the value,
 * or with `widest`, unless a run may have it.
 */
export function parseSetting<Name extends SettingName>(
  name: Name,
  text: string,
  { widest = false } = {},
): Settings[Name] {
  const trimmed = text.trim();
  // Adding 0 turns −0 into 0.
  const value = DECIMAL.test(trimmed) ? Number(trimmed) + 0 : trimmed.toLowerCase();
  requireAllowed(widest ? atItsWidest(name) : settingNamed(name), value, text);
  return value as Settings[Name];
}

/** Throws for the first of `names` that is missing, or that no run may have. */
export function checkSettings(
  settings: Partial<Settings>,
  names: readonly SettingName[] = SETTINGS.map(({ name }) => name),
): void {
  for (const name of names) checkSetting(name, settings?.[name]);
}

export function checkSetting(name: SettingName, value: unknown): void {
  requireAllowed(atItsWidest(name), value, String(value));
}

function atItsWidest(name: SettingName): Setting {
  const setting = settingNamed(name);
  return { ...setting, ...setting.widest };
}

function requireAllowed(setting: Setting, value: unknown, text: string): void {
  if (allows(setting, value)) return;
  // JSON's quoting keeps control characters out of a terminal.
  const quote = JSON.stringify(text.slice(0, LONGEST_QUOTE));
  throw new Error(`The setting ${setting.name} must be ${setting.allowed}, not ${quote}.`);
}

function allows(setting: Setting, value: unknown): boolean {
  if (setting.kind === "choice") return setting.choices.some((choice) => choice.value === value);
  if (typeof value !== "number" || (setting.integer && !Number.isInteger(value))) return false;
  return (value >= setting.min && value <= setting.max) || (value === 0 && setting.orZero);
}

/** In the words of their controls: "λ = 0.0001, hidden units: 25, optimiser: classic L-BFGS". */
export function listSettings(values: Partial<Settings>): string {
  const phrases = SETTINGS.filter(({ name }) => name in values).map((setting) => {
    const value = values[setting.name];
    if (setting.kind === "choice") {
      return `${setting.label}: ${setting.choices.find((one) => one.value === value)?.label}`;
    }
    return setting.affects === "training"
      ? `${setting.symbol}\u00a0=\u00a0${value}`
      : `${setting.label}:\u00a0${value}`;
  });
  return phrases.join(", ");
}
