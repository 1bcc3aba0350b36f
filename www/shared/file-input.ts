import type { FileInput } from "../../lib/files/types.ts";

/** A browser's file as the library reads it. */
export function inputOf(file: File): FileInput {
  const { name, size } = file;
  return { name, size, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
}
