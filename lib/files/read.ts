/** Reads a set of files, one at a time, into data and a model. */

import { formatCountOf } from "../format.ts";
import { presetSettings } from "../settings.ts";
import type { Source } from "../types.ts";
import { loadFiles } from "../wasm.ts";
import { settleTheta } from "./bare-theta.ts";
import { combine, valueCount } from "./combine.ts";
import { checkChoices } from "./decisions.ts";
import { LIMITS } from "./limits.ts";
import { aboutFile } from "./module.ts";
import { photographsPart } from "./photographs.ts";
import { type FileContents, readFile } from "./read-file.ts";
import type { FileInput, Reading, ReadOptions } from "./types.ts";

type Outcome = FileContents & { input: FileInput; failure?: string };

/**
 * Recognises each file by its content. One that is of no use is passed over with a note if others
 * give data; otherwise this throws the reason.
 */
export async function readFiles(
  files: Iterable<FileInput>,
  options: ReadOptions = {},
): Promise<Reading> {
  const { choices = {}, patch = presetSettings("natural").patch, visible } = options;
  checkChoices(choices);
  const outcomes = await readAll([...files], options);
  const notes = outcomes.flatMap((outcome) => outcome.notes ?? []);
  const passedOver = outcomes.flatMap(({ failure }) => failure ?? []);

  const parts = outcomes.flatMap(({ part }) => part ?? []);
  const photographs = photographsPart(
    outcomes.flatMap(({ photograph }) => photograph ?? []),
    choices,
  );
  const data = combine(photographs ? [photographs, ...parts] : parts, patch, (sentence) =>
    passedOver.push(sentence),
  );
  const workspace = outcomes.findIndex(({ isWorkspace }) => isWorkspace);
  if (!data && workspace < 0 && passedOver.length > 0) throw new Error(summarise(passedOver));

  const [model, ...spare] = outcomes.filter(hasModel);
  passedOver.push(
    ...spare.map(({ input }) =>
      aboutFile(input.name, `${model?.input.name} is the model that was opened`),
    ),
  );
  const visibles = [
    ...(data ? sizesOfExamples(data.source, patch) : []),
    ...(visible ? [visible] : []),
  ];
  return {
    data,
    run: model?.run ?? null,
    theta: model?.theta ? settleTheta(model.theta, visibles, choices) : null,
    modelFile: model?.input.name ?? null,
    workspace: workspace < 0 ? null : workspace,
    notes: [...passedOver.map((sentence) => `Passed over ${sentence}`), ...notes],
  };
}

function hasModel({ run, theta }: FileContents): boolean {
  return Boolean(run ?? theta);
}

async function readAll(inputs: FileInput[], options: ReadOptions): Promise<Outcome[]> {
  if (inputs.length === 0) throw new Error("There are no files to read.");
  // A failed download is no fault of any one file.
  await loadFiles();
  const outcomes: Outcome[] = [];
  let total = 0;
  for (const input of inputs) {
    options.signal?.throwIfAborted();
    options.onProgress?.(outcomes.length, inputs.length, input.name);
    const outcome = await attempt(input, options, options.visible ? [options.visible] : []);
    if (outcome.refusal) throw new Error(outcome.refusal);
    total += outcome.part
      ? valueCount(outcome.part.source)
      : (outcome.photograph?.pixels.length ?? 0);
    if (total > LIMITS.totalValues) {
      const limit = `${LIMITS.totalValues / 1e6} million values`;
      throw new Error(
        `The first ${formatCountOf(outcomes.length + 1, "file")} pass the limit of ${limit}, so bring fewer.`,
      );
    }
    outcomes.push(outcome);
  }

  // A model fixes the size of an example, which may turn a matrix in another file round.
  const model = outcomes.find(hasModel);
  const allowed = (model?.run ? [model.run.model] : (model?.theta?.shapes ?? [])).map(
    ({ visible }) => visible,
  );
  for (const [at, { input, part }] of outcomes.entries()) {
    if (model && part?.source.kind === "examples" && !allowed.includes(part.source.visible)) {
      outcomes[at] = await attempt(input, options, allowed);
    }
  }
  return outcomes;
}

async function attempt(
  input: FileInput,
  options: ReadOptions,
  visibles: number[],
): Promise<Outcome> {
  try {
    return { ...(await readFile(input, options, visibles)), input };
  } catch (error) {
    return { input, failure: (error as Error).message };
  }
}

function sizesOfExamples(source: Source, patch: number): number[] {
  return source.kind === "examples" ? [source.visible] : [patch * patch, 3 * patch * patch];
}

function summarise([first = "", ...others]: string[]): string {
  if (others.length === 0) return first;
  return `${first.slice(0, -1)}; ${others.length} more could not be used either.`;
}
