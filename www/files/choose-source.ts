/** For a worker: finding examples for a model from a file, which does not hold its own. */

import type { PresetName, SavedRun } from "../../lib/types.ts";
import { loadEngine } from "../../lib/wasm.ts";
import { loadSource, resumeOn } from "../shared/load-data.ts";
import type { SourceHandle } from "../shared/source-handle.ts";
import { DIGIT_PIXELS } from "./suited-settings.ts";

const BUNDLED_SIZES: Partial<Record<PresetName, number>> = {
  digits: DIGIT_PIXELS,
  words: 128,
  planted: 64,
};

/**
 * The index of the first of `sources` that fits the model, or −1. The user's own data gives way to
 * bundled data if the model was trained on that.
 */
export async function chooseSource(run: SavedRun, sources: SourceHandle[]): Promise<number> {
  const engine = await loadEngine();
  const [first, second] = sources.filter((source) => engine.fits(run, visibleOf(source)));
  const givesWay =
    second &&
    first.origin === "user" &&
    (await isOwnData(run, first)) === false &&
    (await isOwnData(run, second).catch(() => false));
  return sources.indexOf(givesWay ? second : first);
}

export async function isOwnData(run: SavedRun, source: SourceHandle): Promise<boolean | null> {
  return (await resumeOn(run, source, await loadSource(source))).isOwnData;
}

/** The size of a source's ready-made examples. Images have none. */
function visibleOf(source: SourceHandle): number | undefined {
  if (source.origin === "preset") return BUNDLED_SIZES[source.preset];
  return source.packed.kind === "examples" ? source.packed.visible : undefined;
}
