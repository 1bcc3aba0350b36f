/** Writing results so that a failure never damages a file that was there. */

import { constants } from "node:fs";
import { access, chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { causeOf } from "./terminal.ts";

export interface Output {
  path: string;
  bytes: Uint8Array | string;
}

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

/** Writes every output beside its place, and only then moves them all in. */
export async function writeOutputs(outputs: Output[]): Promise<void> {
  const moves: { draft: string; target: string }[] = [];
  try {
    for (const { path, bytes } of outputs) {
      const target = await followLinks(path);
      const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
      moves.push({ draft, target });
      await writeFile(draft, bytes, { flush: true }).catch(unwritable(path));
      const existing = await stat(target).catch(() => null);
      if (existing) await chmod(draft, existing.mode);
    }
    for (const { draft, target } of moves) await rename(draft, target).catch(unwritable(target));
  } finally {
    await Promise.all(moves.map(({ draft }) => rm(draft, { force: true })));
  }
}

function followLinks(path: string): Promise<string> {
  return realpath(path).catch(() => resolve(path));
}

function unwritable(path: string) {
  return (cause: unknown): never => {
    throw new Error(`Cannot write ${path}: ${causeOf(cause)}.`, { cause });
  };
}
