/** From a source to the examples that training sees: afresh, or for a saved run. */

import { completedRun } from "./saved-run.ts";
import { checkSettings, completed } from "./settings.ts";
import type {
  Dataset,
  Examples,
  Picture,
  Preparation,
  SavedRun,
  Settings,
  Source,
} from "./types.ts";
import type * as Engine from "./wasm/engine.js";
import { loadEngine } from "./wasm.ts";

interface Progress {
  /** Hears what share of a ZCA is done, from 0 to 1, whenever that reaches another percent. */
  onProgress?: (share: number) => void;
}

export type PrepareOptions = Engine.PrepareOptions & Progress;
export type ResumeOptions = Engine.ResumeOptions & Progress;

/** An exception must not pass through the engine, so one of `onProgress` is thrown afterwards. */
function watched<T>(
  { onProgress }: Progress,
  work: (listener: { report(share: number): void }) => T,
): T {
  const failures: unknown[] = [];
  let told: number | undefined;
  const report = (share: number) => {
    const percent = Math.floor(100 * share);
    if (percent === told || failures.length > 0) return;
    told = percent;
    try {
      onProgress?.(share);
    } catch (error) {
      failures.push(error);
    }
  };
  const result = work({ report });
  if (failures.length > 0) throw failures[0];
  return result;
}

/** `settings`, with as many of the source's ready-made examples as training can hold. */
export async function settingsFor(source: Source, settings: Settings): Promise<Settings> {
  settings = completed(settings);
  checkSettings(settings);
  return (await loadEngine()).settingsFor(source, settings);
}

/** The same source and settings always give the same examples. */
export async function prepare(
  source: Source,
  settings: Settings,
  options: PrepareOptions = {},
): Promise<Dataset> {
  settings = completed(settings);
  checkSettings(settings);
  if (source.kind === "images") {
    const images = source.images.map((one) => preparePicture(one, settings, options.preparation));
    source = { ...source, images: await Promise.all(images) };
  }
  const engine = await loadEngine();
  return watched(options, (listener) => engine.prepare(source, settings, options, listener));
}

/** Prepares `source` to go on from `run`, and tells whether it is the run's own data. */
export async function resume(
  run: SavedRun,
  source: Source,
  options: ResumeOptions = {},
): Promise<Engine.Resumed> {
  const engine = await loadEngine();
  return watched(options, (listener) =>
    engine.resume(completedRun(run), source, options, listener),
  );
}

/** The last prepared form of each picture, so that a new seed only cuts patches again. */
const prepared = new WeakMap<Picture, { key: string; picture: Picture }>();

/** What patches are cut from. A saved `preparation` outranks the settings. */
export async function preparePicture(
  picture: Picture,
  settings: Settings,
  preparation?: Preparation,
): Promise<Picture> {
  const engine = await loadEngine();
  const spectrum = preparation?.spectrum ?? settings.whitening === "spectrum";
  const key = `${settings.channels} ${settings.resolution} ${spectrum}`;
  let last = prepared.get(picture);
  if (last?.key !== key) {
    last = { key, picture: engine.preparePicture(picture, completed(settings), spectrum) };
    prepared.set(picture, last);
  }
  return last.picture;
}

/** Prepares new examples as the training set was. Patches come from `preparePicture`'s result. */
export async function applyPreparation(
  examples: Examples,
  preparation: Preparation,
): Promise<Examples> {
  return (await loadEngine()).applyPreparation(examples, preparation);
}
