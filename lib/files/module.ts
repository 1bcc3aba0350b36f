/** Getting a file's bytes, and calling the files module, which may trap in a reader that is not ours. */

import { messageOf } from "../format.ts";
import type { ParsedFile } from "../wasm/files.js";
import { TABLES } from "../wasm/tables.ts";
import { asBytes, checkInput } from "./input.ts";
import { type Files, loadFiles } from "./load.ts";
import type { FileInput } from "./types.ts";

/** A WebAssembly memory never shrinks, so one that has grown past this is replaced. */
const MOST_BYTES_KEPT = 256 << 20;

/**
 * Runs `work`, which must not keep any of the module's objects. An error comes back as a sentence
 * that opens with the file's name, and the module stays usable.
 */
export async function withFiles<T>(name: string, work: (files: Files) => T): Promise<T> {
  const files = await loadFiles();
  let isBroken = false;
  try {
    return work(files);
  } catch (cause) {
    isBroken = isCrash(cause);
    const reason = isBroken
      ? "the file is damaged, or too large for the memory that is free"
      : (cause as Error).message;
    throw new Error(aboutFile(name, reason), { cause });
  } finally {
    if (isBroken || files.memoryBytes() > MOST_BYTES_KEPT) files.__wbg_reset_state();
  }
}

/** Our own refusals are plain `Error`s. A trap or an overflowing stack has a class of its own. */
function isCrash(error: unknown): boolean {
  return !(error instanceof Error) || error.name !== "Error";
}

export function aboutFile(name: string, clause: string): string {
  return `${name}: ${clause.replace(/\.$/, "")}.`;
}

/** A file whose bytes are at hand, or can be fetched without waiting. */
export interface OpenFile {
  /** Call it within `withFiles`. */
  parse(files: Files): ParsedFile;
  bytes(): Promise<Uint8Array>;
}

export async function openFile(input: FileInput): Promise<OpenFile> {
  checkInput(input);
  const { name, size, read } = input;
  if (size > TABLES.maxFileBytes) {
    const limit = `${TABLES.maxFileBytes >> 20} MiB`;
    throw new Error(aboutFile(name, `the file is larger than the limit of ${limit}`));
  }
  const whole = async () => {
    try {
      return asBytes(await input.bytes());
    } catch (cause) {
      throw new Error(aboutFile(name, unreadable(cause)), { cause });
    }
  };
  if (read) return { parse: (files) => parse(files, size, read.bind(input)), bytes: whole };
  const bytes = await whole();
  const copy: ReadPiece = (buffer, position) => {
    const piece = bytes.subarray(position, position + buffer.length);
    buffer.set(piece);
    return piece.length;
  };
  return { parse: (files) => parse(files, bytes.length, copy), bytes: async () => bytes };
}

type ReadPiece = NonNullable<FileInput["read"]>;

/** An exception must not pass through the module, so a failure ends the file and is thrown after. */
function parse(files: Files, size: number, readPiece: ReadPiece): ParsedFile {
  let failure: Error | undefined;
  const read: ReadPiece = (buffer, position) => {
    try {
      return failure ? 0 : readPiece(buffer, position);
    } catch (cause) {
      failure = new Error(unreadable(cause), { cause });
      return 0;
    }
  };
  const parsed = new files.ParsedFile({ size, read });
  if (!failure) return parsed;
  parsed.free();
  throw failure;
}

function unreadable(cause: unknown): string {
  return `the file could not be read (${messageOf(cause)})`;
}
