/** From files and flags to the examples, settings and starting point of a run. */

import { readFiles, runFromTheta } from "../lib/files/index.ts";
import type { BareTheta, FileInput, Reading } from "../lib/files/types.ts";
import { prepare } from "../lib/prepare.ts";
import { loadPresetSource } from "../lib/presets.ts";
import { reusePreparation } from "../lib/reuse-preparation.ts";
import { presetSettings } from "../lib/settings.ts";
import type { Dataset, HistoryPoint, SavedRun, Settings, Source } from "../lib/types.ts";
import { fileInputs } from "./inputs.ts";
import { note, progress } from "./terminal.ts";
import { givenChoices, givenSettings, type TrainFlags } from "./train-flags.ts";

export interface Plan {
  dataset: Dataset;
  settings: Settings;
  theta?: Float64Array;
  history: HistoryPoint[];
}

/** A saved preparation no longer applies once one of these changes. */
const PREPARING_SETTINGS = ["whitening", "patch", "channels", "resolution"] as const;

export async function planRun(inputs: FileInput[], flags: TrainFlags): Promise<Plan> {
  const given = givenSettings(flags);
  const defaults = { ...presetSettings(given.preset ?? "natural"), ...given };

  const opened = flags.from === undefined ? null : await readModel(flags.from, flags, defaults);
  const visible = (opened?.run?.model ?? opened?.theta?.shape)?.visible;
  const patch = given.patch ?? opened?.run?.settings.patch ?? defaults.patch;
  const brought = inputs.length > 0 ? await read(inputs, flags, { patch, visible }) : null;
  if (opened && brought && !brought.data) throw new Error("The files hold a model, but no data.");

  const { run, theta } = opened ?? brought ?? {};
  const data = brought?.data ?? opened?.data;
  const preset = given.preset ?? run?.settings.preset ?? defaults.preset;
  note(data?.description ?? `Using the bundled data of the ${preset} preset.`);
  const source = data?.source ?? (await loadPresetSource(preset));

  if (run) return resume(run, source, given, true);
  if (!theta) return { dataset: await prepare(source, defaults), settings: defaults, history: [] };
  note(theta.description);
  const shape = shapeOf(theta, source, defaults, given);
  return resume(runFromTheta(theta, shape, defaults), source, given, theta.zca !== null);
}

async function readModel(path: string, flags: TrainFlags, { patch }: Settings): Promise<Reading> {
  const reading = await read(await fileInputs([path]), flags, { patch });
  if (!reading.run && !reading.theta) throw new Error(`${path} holds neither a model nor a θ.`);
  return reading;
}

async function read(
  inputs: FileInput[],
  flags: TrainFlags,
  sizes: { patch: number; visible?: number },
): Promise<Reading> {
  const reading = await readFiles(inputs, {
    ...sizes,
    choices: givenChoices(flags),
    onProgress: (done, total, name) => {
      if (done > 0) progress(`Reading file ${done + 1} of ${total}: ${name}`);
    },
  });
  for (const passedOver of reading.notes) note(passedOver);
  return reading;
}

/** A bare θ fits several networks. The file itself, `--hidden` or the data picks one. */
function shapeOf(theta: BareTheta, source: Source, defaults: Settings, given: Partial<Settings>) {
  const { patch, channels } = defaults;
  const visible = source.kind === "examples" ? source.visible : patch * patch * channels;
  const shape =
    theta.shape ??
    theta.shapes.find((fit) =>
      given.hidden ? fit.hidden === given.hidden : fit.visible === visible,
    );
  if (!shape) {
    const fits = theta.shapes.slice(0, 5).map((fit) => `${fit.visible} → ${fit.hidden}`);
    throw new Error(`This θ fits ${fits.join(" or ")}: choose with --hidden, or give its data.`);
  }
  return shape;
}

async function resume(
  run: SavedRun,
  source: Source,
  given: Partial<Settings>,
  knowsPreparation: boolean,
): Promise<Plan> {
  const { model, history } = run;
  for (const name of ["hidden", "decoder"] as const) {
    if (given[name] !== undefined && given[name] !== model[name]) {
      throw new Error(`--${name} ${given[name]} does not fit the model, which has ${model[name]}.`);
    }
  }
  const settings = { ...run.settings, ...given };
  const reuse =
    knowsPreparation && PREPARING_SETTINGS.every((name) => settings[name] === run.settings[name]);
  const preparation = reuse ? reusePreparation(run.preparation, source) : undefined;
  const dataset = await prepare(source, settings, { preparation });
  if (dataset.visible !== model.visible) {
    throw new Error(
      `The model takes examples of ${model.visible} values, but this data has ${dataset.visible}.`,
    );
  }
  // The filters of a model that was trained row by row stay upright on patches.
  const tile = source.kind === "images" ? run.tile : dataset.tile;
  return { dataset: { ...dataset, tile }, settings, theta: model.theta, history };
}
