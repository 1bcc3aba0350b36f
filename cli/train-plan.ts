/** From files and flags to the examples, settings and starting point of a run. */

import { descriptionFor } from "../lib/files/description.ts";
import { filesNow } from "../lib/files/load.ts";
import { readFiles, runFromTheta } from "../lib/files/read.ts";
import type { BareTheta, FileInput, Reading, ReadOptions } from "../lib/files/types.ts";
import { describeWhitening, formatCount, formatCountOf } from "../lib/format.ts";
import { prepare, resume, settingsFor } from "../lib/prepare.ts";
import { loadPresetSource } from "../lib/presets.ts";
import { REORDERED } from "../lib/saved-run.ts";
import { presetFitting, presetOfSize, presetSettings, SETTINGS, sizeOf } from "../lib/settings.ts";
import type { ExampleSource, PresetName, SavedRun, Settings, Shape, Source } from "../lib/types.ts";
import { fileInputs } from "./inputs.ts";
import { isSameFile } from "./outputs.ts";
import { note, progress } from "./terminal.ts";
import { checkFlagsSuit, givenChoices, givenSettings, type TrainFlags } from "./train-flags.ts";
import type { Plan } from "./train-loop.ts";

const SHAPES_TO_LIST = 5;

export async function planRun(inputs: FileInput[], flags: TrainFlags): Promise<Plan> {
  const given = givenSettings(flags);
  const settingsOf = (preset: PresetName) => ({ ...presetSettings(preset), ...given });
  const defaults = settingsOf(given.preset ?? "natural");
  const { data, run, theta, modelFile } = await readInputs(inputs, flags, defaults);

  let bundled: PresetName | undefined;
  const sourceOf = async (preset: PresetName, start?: SavedRun) => {
    if (data) {
      note(descriptionFor(start ?? { settings: defaults }, data.description));
      return data.source;
    }
    bundled = preset;
    note(`Using the bundled data of the ${preset} preset.`);
    return loadPresetSource(preset);
  };
  let source: Source;
  let plan: Plan;
  if (run) {
    checkFlagsFit(flags, run, modelFile as string);
    note(`Going on from the model in ${modelFile}.`);
    source = await sourceOf(given.preset ?? run.settings.preset, run);
    plan = await goOn(run, source, flags);
  } else if (theta) {
    const shape = shapeOf(theta, data?.source, defaults, given);
    const fitting = presetFitting(shape.visible);
    // Without a ZCA beside it, a θ for the user's colour patches need not be the colour exercise's.
    const suits = !data || presetSettings(fitting).decoder === shape.decoder;
    const preset = given.preset ?? (suits ? fitting : "natural");
    const opened = runFromTheta(theta, shape, settingsOf(preset));
    checkFlagsFit(flags, opened, modelFile as string);
    note(`${modelFile}: ${filesNow().describeTheta(theta, shape.visible)}`);
    source = await sourceOf(preset, opened);
    plan = await goOn(opened, source, flags);
  } else {
    checkFlagsSuit(flags, defaults.sparsity);
    source = await sourceOf(defaults.preset);
    // The planted preset keeps half of its examples back.
    const settings = data ? { ...(await settingsFor(source, defaults)), ...given } : defaults;
    plan = {
      dataset: await prepare(source, settings, { onProgress: showWhitening }),
      settings,
      history: [],
    };
    if (!given.preset && source.kind === "examples") suggestSettings(source, settings, given);
  }

  if (source.kind === "images") return { ...plan, bundled, larger: source };
  if (plan.dataset.count === source.count) return { ...plan, bundled };
  const [used, all] = [formatCount(plan.dataset.count), formatCountOf(source.count, "example")];
  const which = source.shuffled || plan.dataset.preparation.leading ? "the first" : "a random";
  const isMost = data && !run && !theta && !given.examples;
  note(
    `Using ${which} ${used} of ${all}; ${isMost ? "training can hold no more" : "--examples sets how many"}.`,
  );
  return { ...plan, bundled, larger: source };
}

function suggestSettings(
  { visible }: ExampleSource,
  settings: Settings,
  given: Partial<Settings>,
): void {
  const { sparsity, preset, hidden } = settings;
  const defaults = "The default settings are for grey 8×8 patches";
  if (sparsity === "kl" && presetFitting(visible) !== preset) {
    note(`${defaults}: --preset ${presetFitting(visible)} may suit these.`);
  } else if (sparsity !== "kl" && !given.hidden && visible > sizeOf(settings)) {
    const own = sparsity === "topk" ? "--k" : "--l1";
    note(`${defaults}, with ${hidden} units: set --hidden and ${own} to suit these.`);
  }
}

function showWhitening(share: number): void {
  progress(describeWhitening(share));
}

/** A model keeps its kind and its size. */
function checkFlagsFit(flags: TrainFlags, { model }: SavedRun, modelFile: string): void {
  const own = { sparsity: "kl" as const, ...model };
  const check = (name: "sparsity" | "hidden" | "decoder") => {
    if (flags[name] === undefined || flags[name] === own[name]) return;
    throw new Error(`--${name} ${flags[name]} does not fit the model, which has ${own[name]}.`);
  };
  check("sparsity");
  checkFlagsSuit(flags, own.sparsity, modelFile);
  check("hidden");
  check("decoder");
}

async function goOn(run: SavedRun, source: Source, flags: TrainFlags): Promise<Plan> {
  const { model, data, settings, isOwnData, isReordered } = await resume(run, source, {
    changes: givenSettings(flags),
    useSourceTile: flags.order !== undefined,
    useSourceScaling: flags.scaling !== undefined,
    onProgress: showWhitening,
  });
  if (data.verbatim && data.preparation.zca) {
    note("These examples have been through the model's ZCA already, so they are used as they are.");
  }
  const isRaw = source.kind === "examples" && source.scaling !== "normalise" && !data.verbatim;
  if (isRaw && data.preparation.clip) note("They are then normalised as the model's own were.");
  if (isReordered) note(REORDERED);
  const elsewhere = isOwnData === false ? run : undefined;
  if (elsewhere) await noteOtherData(source, flags);
  return { dataset: data, settings, theta: model.theta, history: run.history, elsewhere };
}

/** A model file does not hold its data, so it is easy to go on with the bundled data unawares. */
async function noteOtherData({ provenance }: Source, flags: TrainFlags): Promise<void> {
  const isChosen =
    provenance || SETTINGS.some(({ name, affects }) => affects === "data" && name in flags);
  const { from, out } = flags;
  if (!isChosen && from && out && (await isSameFile(from, out.path))) {
    throw new Error(
      `${from} was not trained on the bundled data: name its own files again, or save to another file.`,
    );
  }
  note("These are not the examples that the model was last trained on.");
}

/** The model is that of `--from`, or else one among the files. */
async function readInputs(
  inputs: FileInput[],
  flags: TrainFlags,
  defaults: Settings,
): Promise<Pick<Reading, "data" | "run" | "theta" | "modelFile">> {
  const opened = flags.from === undefined ? null : await readModel(flags.from, flags, defaults);
  if (inputs.length === 0) return opened ?? { data: null, run: null, theta: null, modelFile: null };

  const run = opened?.run ?? undefined;
  const patch = run ? flags.patch : defaults.patch;
  const shapes = opened?.theta?.shape ? [opened.theta.shape] : opened?.theta?.shapes;
  const ofPreset = flags.preset && sizeOf(defaults);
  const visible = shapes?.map((shape) => shape.visible) ?? ofPreset;
  const brought = await read(inputs, flags, { run, patch, visible });
  if (!brought.data && (opened || !brought.modelFile)) throw new Error("The files hold no data.");
  if (!opened) return brought;
  if (brought.modelFile && !(await isSameFile(brought.modelFile, flags.from as string))) {
    note(`Passed over the model in ${brought.modelFile}: --from names another.`);
  }
  return { ...opened, data: brought.data };
}

async function readModel(path: string, flags: TrainFlags, { patch }: Settings): Promise<Reading> {
  const reading = await read(await fileInputs([path]), flags, { patch });
  if (!reading.modelFile) throw new Error(`${path} holds neither a model nor a θ.`);
  return reading;
}

async function read(
  inputs: FileInput[],
  flags: TrainFlags,
  options: ReadOptions,
): Promise<Reading> {
  const reading = await readFiles(inputs, {
    ...options,
    choices: givenChoices(flags),
    onProgress: (done, total, name) => {
      if (done > 0) progress(`Reading file ${done + 1} of ${total}: ${name}`);
    },
  });
  for (const passedOver of reading.notes) note(passedOver);
  return reading;
}

/** A bare θ fits several networks. The file itself, `--hidden`, the data or a preset picks one. */
function shapeOf(
  theta: BareTheta,
  source: Source | undefined,
  defaults: Settings,
  given: Partial<Settings>,
): Shape {
  const visible = source?.kind === "examples" ? source.visible : sizeOf(defaults);
  const isOpen = !source && !given.hidden && !given.preset && !given.patch && !given.channels;
  const shape =
    theta.shape ??
    theta.shapes.find((fit) =>
      given.hidden ? fit.hidden === given.hidden : fit.visible === visible,
    ) ??
    (isOpen ? theta.shapes.find((fit) => presetOfSize(fit.visible)) : undefined);
  if (!shape) {
    const fits = theta.shapes
      .slice(0, SHAPES_TO_LIST)
      .map((fit) => `${fit.visible} → ${fit.hidden}`);
    const misfit = given.hidden ? `${given.hidden} hidden units` : `examples of ${visible} values`;
    throw new Error(
      `This θ fits ${fits.join(" or ")}, but not ${misfit}: give its data, or choose with --hidden.`,
    );
  }
  return shape;
}
