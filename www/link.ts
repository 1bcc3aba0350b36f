/** The settings as the fragment of an address: `#lambda=0.0001&beta=3&rho=0.01&seed=1`. */

import { messageOf } from "../lib/format.ts";
import {
  applies,
  parseSetting,
  presetSettings,
  SETTINGS,
  type SettingName,
} from "../lib/settings.ts";
import type { Settings } from "../lib/types.ts";
import type { Pace } from "./run/pacer.ts";
import { PACES } from "./run/pacer.ts";

export interface Link {
  settings: Settings;
  /** Null leaves it to the page. */
  pace: Pace | null;
  embed: boolean;
}

export interface ParsedLink extends Link {
  /** Whether the fragment named any setting. */
  explicit: boolean;
  /** One sentence for each part that was passed over. */
  problems: string[];
}

const ALWAYS_WRITTEN: SettingName[] = ["lambda", "beta", "rho", "k", "l1", "seed"];
const LONGEST_NAME = 40;

/** `widest` is for the page's own address, which may describe a model from beyond the sliders. */
export function parseLink(fragment: string, widest = false): ParsedLink {
  const given: Partial<Settings> = {};
  const link = { pace: null as Pace | null, embed: false, problems: [] as string[] };
  for (const [name, text] of new URLSearchParams(fragment.replace(/^#/, ""))) {
    try {
      const setting = SETTINGS.find((entry) => entry.name === name);
      if (setting) Object.assign(given, { [name]: parseSetting(setting.name, text, { widest }) });
      else if (name === "embed") link.embed = !["0", "false"].includes(text);
      else if (name === "pace") link.pace = parsePace(text);
      else throw new Error(`There is no setting named "${name.slice(0, LONGEST_NAME)}".`);
    } catch (error) {
      link.problems.push(messageOf(error));
    }
  }
  const defaults = presetSettings(given.preset ?? "natural");
  const settings = { ...defaults, ...given };
  for (const { name, only } of SETTINGS) {
    if (applies(name, settings) || settings[name] === defaults[name]) continue;
    link.problems.push(`The setting ${name} needs sparsity=${only}.`);
    Object.assign(settings, { [name]: defaults[name] });
  }
  return { ...link, settings, explicit: Object.keys(given).length > 0 };
}

export function formatLink({ settings, pace, embed }: Link): string {
  const defaults = { ...presetSettings(settings.preset), preset: "natural" };
  const parts = SETTINGS.map(({ name }) => name)
    .filter((name) => applies(name, settings))
    .filter((name) => ALWAYS_WRITTEN.includes(name) || settings[name] !== defaults[name])
    .map((name) => `${name}=${settings[name]}`);
  if (pace) parts.push(`pace=${pace}`);
  if (embed) parts.push("embed=1");
  return `#${parts.join("&")}`;
}

function parsePace(text: string): Pace {
  if (Object.hasOwn(PACES, text)) return text as Pace;
  throw new Error(`The pace must be one of ${Object.keys(PACES).join(", ")}.`);
}
