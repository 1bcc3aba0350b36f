/** Finding examples for a model from a file, which does not hold the ones it was trained on. */

import { isPatchShape, presetFitting, presetSettings } from "../../lib/settings.ts";
import type { SavedRun, Settings, Shape } from "../../lib/types.ts";
import { type Plan, resumption } from "../run/run.ts";
import type { Session } from "../session.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";
import { DIGIT_PIXELS } from "./suited-settings.ts";

/** The size of the examples that a source gives under these settings. */
export function visibleOf(source: SourceHandle, { patch, channels }: Settings): number {
  if (source.origin === "user" && source.packed.kind === "examples") return source.packed.visible;
  if (source.origin === "preset" && source.preset === "digits") return DIGIT_PIXELS;
  return patch * patch * channels;
}

/** A bare θ has no settings: it gets those in use if the data fits, else those of a preset that does. */
export function settingsFor({ visible }: Shape, { data, settings }: Session): Settings {
  return data?.visible === visible ? settings : presetSettings(presetFitting(visible));
}

/** The user's own data comes first if it fits. Null if no data does. The run opens paused. */
export function planForModel(saved: SavedRun, own: UserSource | null): Plan | null {
  const { visible } = saved.model;
  const { width: patch, channels } = saved.tile;
  const cut = isPatchShape(saved.tile) && patch * patch * channels === visible;
  const settings = cut ? { ...saved.settings, patch, channels } : saved.settings;
  const sources: (SourceHandle | null)[] = [
    own,
    { origin: "preset", preset: settings.preset },
    { origin: "preset", preset: "natural" },
  ];
  const [source, otherSource] = sources.filter(
    (candidate) => candidate && visibleOf(candidate, settings) === visible,
  );
  if (!source) return null;
  return {
    ...resumption(saved),
    settings: source.origin === "preset" ? { ...settings, preset: source.preset } : settings,
    source,
    otherSource: (source === own && otherSource) || undefined,
    opened: true,
    paused: true,
  };
}
