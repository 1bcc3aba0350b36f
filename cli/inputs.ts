/** From the paths on a command line to the files that the library reads. */

import { closeSync, openSync, readSync } from "node:fs";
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
    const bytes = () => readFile(path).catch(inWords);
    return [{ name: path, size: stats.size, bytes, read: (...piece) => readPiece(path, ...piece) }];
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

/** The file is open only meanwhile, since a folder may hold more than may be open at once. */
function readPiece(path: string, buffer: Uint8Array, position: number): number {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return readSync(file, buffer, { position });
  } catch (cause) {
    return inWords(cause);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function inWords(cause: unknown): never {
  throw new Error(causeOf(cause), { cause });
}
