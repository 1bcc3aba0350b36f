/** Writing results so that a failure never damages a file that was there. */

import { constants } from "node:fs";
import { access, chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf, note } from "./terminal.ts";

/** Finds out before a long run what would go wrong after it. `inputs` must not be overwritten. */
export async function checkOutputs(paths: string[], inputs: string[]): Promise<void> {
  const taken = new Set(await Promise.all(inputs.map(followLinks)));
  for (const path of paths) {
    const target = await followLinks(path);
    if (taken.has(target)) {
      throw new Error(`Cannot write ${path}: this run reads it as data, or writes it twice.`);
    }
    taken.add(target);
    const existing = await stat(target).catch(() => null);
    if (existing && !existing.isFile()) throw new Error(`Cannot write ${path}: it is not a file.`);
    if (existing) await access(target, constants.W_OK).catch(unwritable(path));
    await access(`${dirname(target)}/`, constants.W_OK).catch(unwritable(path));
  }
}

/** Writes beside the file's place and then moves in, so that it is never left half written. */
export async function writeOutput(path: string, bytes: Uint8Array): Promise<void> {
  const target = await followLinks(path);
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    await writeFile(draft, bytes, { flush: true });
    const existing = await stat(target).catch(() => null);
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (cause) {
    await rm(draft, { force: true });
    unwritable(path)(cause);
  }
  note(`Wrote ${path}.`);
}

export async function isSameFile(one: string, other: string): Promise<boolean> {
  return (await followLinks(one)) === (await followLinks(other));
}

function followLinks(path: string): Promise<string> {
  return realpath(path).catch(() => resolve(path));
}

export function unwritable(path: string) {
  return (cause: unknown): never => {
    throw new Error(`Cannot write ${path}: ${causeOf(cause)}.`, { cause });
  };
}
