/** Which experiment's settings suit the user's own data. */

import { presetOfSize, presetSettings, sizeOf } from "../../lib/settings.ts";
import type { PresetName, Settings } from "../../lib/types.ts";
import type { PackedSource, UserSource } from "../shared/source-handle.ts";

export const DIGIT_PIXELS = sizeOf(presetSettings("digits"));

/**
 * Those in use, unless they were made for other data: the digits' would cut large unwhitened patches
 * from a photograph, and collapse on the exercise's own. The default ones are never replaced unasked,
 * and nor is a model that the user has chosen.
 */
export function settingsToStart({ packed }: UserSource, inUse: Settings): Settings {
  const { preset, sparsity } = inUse;
  const suited = presetFor(packed, preset);
  if (suited === preset) return inUse;
  const isChosen = sparsity !== presetSettings(preset).sparsity;
  return { ...presetSettings(suited), ...(isChosen && { sparsity }) };
}

function presetFor(packed: PackedSource, inUse: PresetName): PresetName {
  if (packed.kind === "images") return inUse === "colour" ? inUse : "natural";
  // The settings of the words and of the planted set suit vectors of any size.
  const isForOneSize = inUse === "digits" || inUse === "colour";
  return (isForOneSize && presetOfSize(packed.visible)) || inUse;
}

/** Another experiment whose settings are worth a try on this data, and the words to offer it with. */
export function alternativeTo(
  inUse: PresetName,
  { packed }: UserSource,
): { preset: PresetName; label: string } | null {
  if (packed.kind === "examples") {
    const suits = packed.visible === DIGIT_PIXELS && inUse !== "digits";
    return suits ? { preset: "digits", label: "Use the digits’ settings" } : null;
  }
  if (inUse === "colour") return { preset: "natural", label: "Learn grey filters" };
  const coloured = packed.images.some(({ channels }) => channels === 3);
  return coloured ? { preset: "colour", label: "Learn colour filters" } : null;
}
