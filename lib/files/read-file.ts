/** What one file holds. */

import type { Picture, SavedRun } from "../types.ts";
import type { Files } from "../wasm.ts";
import { chooseName, dataNames, type Part, partFrom } from "./array-data.ts";
import { findTheta } from "./bare-theta.ts";
import type { ArraysSummary, Image, Summary } from "./bindings.ts";
import { LIMITS } from "./limits.ts";
import { isModelFile, runFromVariables } from "./model-file.ts";
import { aboutFile, isCrash, withFiles } from "./module.ts";
import { bytesOf, type OpenFile, withOpenFile } from "./open-file.ts";
import type { BareTheta, FileInput, ReadOptions } from "./types.ts";
import { Variables } from "./variables.ts";

const MORE_PAGES =
  "only its first page was read, so save the pages as separate files or as one array to use all";

export interface FileContents {
  photograph?: Picture;
  part?: Part;
  run?: SavedRun;
  theta?: BareTheta;
  isWorkspace?: boolean;
  /** Why the model in this file cannot be opened. Unlike bad data, that is never passed over. */
  refusal?: string;
  notes?: string[];
}

/** `visibles` holds the sizes of example that a model allows. Throws if the file is of no use. */
export async function readFile(
  input: FileInput,
  options: ReadOptions,
  visibles: number[],
): Promise<FileContents> {
  const { name } = input;
  const bytes = await bytesOf(input);
  const contents = await withOpenFile(name, bytes, (file, files) => {
    const summary: Summary = file.summary;
    if (summary.kind === "foreign") return summary.reason;
    if (summary.kind === "arrays") {
      return readArrays({ files, file, name, summary }, options, visibles);
    }
    const notes = summary.hasMorePages ? [aboutFile(name, MORE_PAGES)] : [];
    return { ...photographOf(name, summary.image), notes };
  });
  if (typeof contents !== "string") return contents;

  const decoded = await options.decodeImage?.(bytes, LIMITS.shorterSide).catch((cause: Error) => {
    throw new Error(aboutFile(name, cause.message), { cause });
  });
  if (!decoded) throw new Error(aboutFile(name, contents));
  const { rgba, width, height } = decoded;
  return withFiles(name, (files) =>
    photographOf(name, files.photographFromRgba(new Uint8Array(rgba), width, height)),
  );
}

function photographOf(name: string, image: Image): FileContents {
  return { photograph: { ...image, name, whitened: false } };
}

interface Opened {
  files: Files;
  file: OpenFile;
  name: string;
  summary: ArraysSummary;
}

function readArrays(
  { files, file, name, summary }: Opened,
  options: ReadOptions,
  visibles: number[],
): FileContents {
  const variables = new Variables(summary, (variable) => file.values(variable));
  const notes = summary.notes.map((note) => aboutFile(name, note));
  const contents: FileContents = { notes, isWorkspace: file.isWorkspace() };
  const explain = (error: unknown) => {
    if (isCrash(error)) throw error;
    return aboutFile(name, (error as Error).message);
  };

  // A workspace is the checker's business first, so what else is wrong with it is only noted.
  const isModel = isModelFile(variables) && !contents.isWorkspace;
  try {
    if (isModel) return { run: runFromVariables(variables) };
    const theta = findTheta(variables, (visible) => files.guessTile(visible, variables.order));
    if (theta) contents.theta = theta;
  } catch (error) {
    // Beside data, a `theta` that is not weights may well be angles.
    const hasOtherUse = contents.isWorkspace || dataNames(variables, true).length > 0;
    if (isModel || !hasOtherUse) return { refusal: explain(error) };
    notes.push(explain(error));
  }

  const besideTheta = Boolean(contents.theta || contents.isWorkspace);
  const names = dataNames(variables, besideTheta);
  if (besideTheta && names.length === 0) return contents;
  try {
    const choices = options.choices ?? {};
    const variable = chooseName(names, choices);
    const sizes = contents.theta?.shapes.map(({ visible }) => visible) ?? visibles;
    contents.part = partFrom(
      name,
      file.data(variable, choices, Uint32Array.from(sizes)),
      variable,
      names,
    );
  } catch (error) {
    if (!contents.isWorkspace) throw error;
    notes.push(explain(error));
  }
  return contents;
}
