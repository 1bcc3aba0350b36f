/** Hands files to src/intake one at a time, and then has it join what they hold. */

import { answersTo, type Checked } from "../check.ts";
import { formatCountOf, messageOf } from "../format.ts";
import { completedRun } from "../saved-run.ts";
import { completed } from "../settings.ts";
import type { SavedRun, Settings, Shape } from "../types.ts";
import type { FileContents, Hints, ParsedFile } from "../wasm/files.js";
import { TABLES } from "../wasm/tables.ts";
import { checkInputs } from "./input.ts";
import { type Files, filesNow, loadFiles } from "./load.ts";
import { aboutFile, openFile, withFiles } from "./module.ts";
import type { BareTheta, FileInput, Reading, ReadOptions } from "./types.ts";

/** Over all the files of one reading, after photographs are reduced: 1.2 GB. */
const MOST_VALUES = 300_000_000;

/**
 * Recognises each file by its content. One that is of no use is passed over with a note if others
 * give data or a model; otherwise this throws the reason.
 */
export async function readFiles(
  files: Iterable<FileInput>,
  options: ReadOptions = {},
): Promise<Reading> {
  return readOrCheck(checkInputs(files), options) as Promise<Reading>;
}

/** With `onCheck`, each workspace is checked while it is still parsed, and then nothing is opened. */
export async function readOrCheck(
  inputs: FileInput[],
  options: ReadOptions,
  onCheck?: (name: string) => void,
): Promise<Reading | { checked: Checked[] }> {
  const { choices = {}, run, patch, visible } = options;
  // A failed download is no fault of any one file.
  const files = await loadFiles();
  files.checkChoices(choices);
  const given = { choices, patch, visible: [visible ?? []].flat() };
  const hints = run ? files.hintsWithRun(given, completedRun(run)) : given;

  const read: FileContents[] = [];
  const checked: Checked[] = [];
  let values = 0;
  for (const [done, input] of inputs.entries()) {
    options.signal?.throwIfAborted();
    options.onProgress?.(done, inputs.length, input.name);
    const contents = await readFile(input, hints, options, onCheck);
    if ("checked" in contents) checked.push(contents.checked);
    if ("checked" in contents || (checked.length > 0 && !contents.failure)) continue;
    read.push(contents);
    values += contents.size ?? 0;
    if (values > MOST_VALUES) {
      throw new Error(
        `The first ${formatCountOf(read.length, "file")} pass the limit of ${MOST_VALUES / 1e6} million values, so bring fewer.`,
      );
    }
  }
  const answers = onCheck ? answersTo(checked, read) : [];
  if (answers.length > 0) return { checked: answers };
  const again = files.secondReading(read, hints);
  for (const at of again.indices) {
    read[at] = (await readFile(inputs[at], again.hints, options)) as FileContents;
  }
  return files.combine(read, hints);
}

async function readFile(
  input: FileInput,
  hints: Hints,
  { decodeImage }: ReadOptions,
  onCheck?: (name: string) => void,
): Promise<FileContents | { checked: Checked }> {
  const { name } = input;
  let isChecked = false;
  const parse = (open: (files: Files) => ParsedFile) =>
    withFiles(name, (files) => {
      const file = open(files);
      isChecked = onCheck !== undefined && file.isWorkspace;
      if (!isChecked) return file.contents(name, hints);
      onCheck?.(name);
      return { checked: { name, report: file.check() } };
    });
  try {
    const file = await openFile(input);
    const contents = await parse(file.parse);
    if ("checked" in contents || !contents.isForeign || !decodeImage) return contents;

    const decoded = await decodeImage(await file.bytes(), TABLES.shorterSide).catch((cause) => {
      throw new Error(aboutFile(name, messageOf(cause)), { cause });
    });
    if (!decoded) return contents;
    const { rgba, width, height } = decoded;
    return await parse(({ ParsedFile }) =>
      ParsedFile.fromRgba(new Uint8Array(rgba), width, height, contents.checksum ?? 0),
    );
  } catch (error) {
    const why = messageOf(error);
    return isChecked ? { checked: { name, refusal: why } } : { name, failure: why };
  }
}

/**
 * A run with no history from a bare θ and one of its `shapes`. What θ does not fix comes from
 * `settings`. The decoder and the preparation are known only if θ came with a ZCA.
 */
export function runFromTheta(
  theta: BareTheta,
  { visible, hidden }: Pick<Shape, "visible" | "hidden">,
  settings: Settings,
): SavedRun {
  return filesNow().runFromTheta(theta, visible, hidden, completed(settings));
}
