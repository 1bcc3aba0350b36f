/** The flags of `train`. Those for settings and for reading files come from the library's tables. */

import { extname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Choices, ModelFormat } from "../lib/files/types.ts";
import { parseSetting, SETTINGS } from "../lib/settings.ts";
import type { Settings, Sparsity } from "../lib/types.ts";
import { TABLES } from "../lib/wasm/tables.ts";

export interface TrainFlags extends Partial<Settings>, Choices {
  from?: string;
  maxEvaluations?: number;
  converge?: boolean;
  workers?: number;
  out?: { path: string; format: ModelFormat };
  exportSae?: string;
  filters?: string;
  saveData?: string;
  json?: boolean;
}

const MOST_WORKERS = 64;

export function addTrainFlags(command: Command): Command {
  command
    .option("--from <model>", "go on from a saved .npz or .mat, or from a bare θ")
    .option(
      "--max-evaluations <n>",
      "stop after this many passes over the examples; 0 only evaluates",
      wholeNumber(0, 1e9),
    )
    .option("--converge", "go on to the minimum after mini-batch training has settled")
    .option("--workers <n>", "threads that share the examples", wholeNumber(1, MOST_WORKERS))
    .option("--out <file>", "save the model as .npz or .mat", (path) => ({
      path,
      format: extensionAmong(path, ["npz", "mat"]),
    }))
    .option("--export-sae <folder>", "write a top-k or L1 model for SAELens and sparsify")
    .option("--filters <file>", "draw the filters as .png", pathEndingIn("png"))
    .option("--save-data <file>", "save the prepared v×m matrix as .npy", pathEndingIn("npy"))
    .option("--json", "print the result as JSON");

  command.optionsGroup("Settings (by default those of the preset, or of the --from model):");
  for (const setting of SETTINGS) {
    const model = setting.only ? ` Only with --sparsity ${setting.only}.` : "";
    const help = `${setting.help} It is ${setting.allowed}.${model}`;
    command.option(`--${setting.name} <value>`, help, (text) => parseSetting(setting.name, text));
  }

  command.optionsGroup("Reading arrays (by default decided from the files):");
  for (const { name, label, alternatives } of TABLES.decisions) {
    const values = alternatives.map(({ value }) => value);
    const option = new Option(`--${name} <${values.length > 0 ? "choice" : "name"}>`, label);
    command.addOption(values.length > 0 ? option.choices(values) : option);
  }
  return command;
}

/** Refuses a flag that the run would ignore. `modelFile` is where its sparsity comes from, if so. */
export function checkFlagsSuit(flags: TrainFlags, sparsity: Sparsity, modelFile?: string): void {
  const refuse = (flag: string, needed: string) => {
    const way = modelFile
      ? `the model in ${modelFile} has ${sparsity}`
      : `this run has ${sparsity}. Set --sparsity, or leave --${flag} out`;
    return new Error(`--${flag} is for --sparsity ${needed}, but ${way}.`);
  };
  for (const { name, only } of SETTINGS) {
    if (name in flags && only && only !== sparsity) throw refuse(name, only);
  }
  if (flags.exportSae !== undefined && sparsity === "kl") throw refuse("export-sae", "topk or l1");
}

export function givenSettings(flags: TrainFlags): Partial<Settings> {
  return only(flags, SETTINGS);
}

export function givenChoices(flags: TrainFlags): Choices {
  return only(flags, TABLES.decisions);
}

function only(flags: TrainFlags, table: readonly { name: keyof TrainFlags }[]): TrainFlags {
  const given = table.filter(({ name }) => name in flags);
  return Object.fromEntries(given.map(({ name }) => [name, flags[name]]));
}

function wholeNumber(least: number, most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

function pathEndingIn(extension: string) {
  return (path: string): string => {
    extensionAmong(path, [extension]);
    return path;
  };
}

function extensionAmong<Extension extends string>(path: string, allowed: Extension[]): Extension {
  const found = allowed.find((extension) => extname(path).toLowerCase() === `.${extension}`);
  if (!found) throw new InvalidArgumentError(`It must end in .${allowed.join(" or .")}.`);
  return found;
}
