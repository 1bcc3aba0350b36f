/** From an input to its bytes, and from those to a parsed file. */

import { messageOf } from "../format.ts";
import type { Files } from "../wasm.ts";
import { LIMITS } from "./limits.ts";
import { aboutFile, withFiles } from "./module.ts";
import type { FileInput } from "./types.ts";

export type OpenFile = InstanceType<Files["OpenFile"]>;

export async function bytesOf(input: FileInput): Promise<Uint8Array> {
  if (input.size > LIMITS.fileBytes) {
    const limit = `${LIMITS.fileBytes >> 20} MiB`;
    throw new Error(aboutFile(input.name, `the file is larger than the limit of ${limit}`));
  }
  try {
    return await input.bytes();
  } catch (cause) {
    const reason = messageOf(cause);
    throw new Error(aboutFile(input.name, `the file could not be read (${reason})`), { cause });
  }
}

export function withOpenFile<T>(
  name: string,
  bytes: Uint8Array,
  work: (file: OpenFile, files: Files) => T,
): Promise<T> {
  return withFiles(name, (files) => {
    const file = new files.OpenFile(bytes);
    try {
      return work(file, files);
    } finally {
      release(file);
    }
  });
}

/** After a trap the object is still borrowed, and the error of freeing it must not hide the trap. */
function release(file: OpenFile): void {
  try {
    file.free();
  } catch {
    // `withFiles` replaces the whole instance.
  }
}
