/** From the paths on a command line to the files that the library reads. */

import type { Stats } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { FileInput } from "../lib/files/types.ts";
import { causeOf } from "./terminal.ts";

/** A folder stands for the files in it and below it, in order of name, hidden ones left out. */
export async function fileInputs(paths: string[]): Promise<FileInput[]> {
  const inputs: FileInput[] = [];
  for (const path of paths) {
    const stats = await stat(path).catch(unreadable(path));
    if (!stats.isFile() && !stats.isDirectory()) {
      throw new Error(`Cannot read ${path}: it is neither a file nor a folder.`);
    }
    const before = inputs.length;
    await collect(path, stats, inputs, []);
    if (inputs.length === before) throw new Error(`The folder ${path} holds no files.`);
  }
  return inputs;
}

async function collect(path: string, stats: Stats, inputs: FileInput[], above: string[]) {
  if (stats.isFile()) {
    const bytes = () => readFile(path).catch(unreadable(path));
    inputs.push({ name: path, size: stats.size, bytes });
  } else if (stats.isDirectory()) {
    // A link may lead back to a folder above it.
    const real = await realpath(path);
    if (above.includes(real)) return;
    const names = await readdir(path).catch(unreadable(path));
    for (const name of names.filter((name) => !name.startsWith(".")).sort()) {
      const child = join(path, name);
      await collect(child, await stat(child).catch(unreadable(child)), inputs, [...above, real]);
    }
  }
}

function unreadable(path: string) {
  return (cause: unknown): never => {
    throw new Error(`Cannot read ${path}: ${causeOf(cause)}.`, { cause });
  };
}
