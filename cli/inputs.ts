/** From the paths on a command line to the files that the library reads. */

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { FileInput } from "../lib/files/types.ts";
import { causeOf } from "./terminal.ts";

/** A folder stands for the files in it and below it, in order of name, hidden ones left out. */
export async function fileInputs(paths: string[]): Promise<FileInput[]> {
  const found: FileInput[][] = [];
  for (const path of paths) {
    const inputs = await collect(path, []).catch((cause) => {
      throw new Error(`Cannot read ${path}: ${causeOf(cause)}.`, { cause });
    });
    if (inputs.length === 0) throw new Error(`The folder ${path} holds no files.`);
    found.push(inputs);
  }
  return found.flat();
}

async function collect(path: string, above: string[]): Promise<FileInput[]> {
  const stats = await stat(path);
  if (stats.isFile()) {
    return [{ name: path, size: stats.size, bytes: () => readFile(path).catch(inWords) }];
  }
  if (!stats.isDirectory()) throw new Error("it is neither a file nor a folder");
  // A link may lead back to a folder above it.
  const real = await realpath(path);
  if (above.includes(real)) return [];
  const found: FileInput[][] = [];
  for (const name of (await readdir(path)).filter((name) => !name.startsWith(".")).sort()) {
    const child = join(path, name);
    // A broken link, say, is passed over with a note like any other file of no use.
    const stray = (cause: unknown) => [{ name: child, size: 0, bytes: async () => inWords(cause) }];
    found.push(await collect(child, [...above, real]).catch(stray));
  }
  return found.flat();
}

function inWords(cause: unknown): never {
  throw new Error(causeOf(cause), { cause });
}
