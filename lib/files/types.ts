/** What goes into `readFiles` and what comes out of it. Results are plain data, safe to post. */

import type { SavedRun } from "../types.ts";
import type { Choices } from "../wasm/files.js";

// The build generates these from the Rust types of the same names.
export type {
  Alternative,
  BareTheta,
  Choices,
  DataReading,
  Decision,
  ModelFormat,
  Reading,
  SaeFile,
  SaeFolder,
  SaeZip,
} from "../wasm/files.js";

/** A file that is read only when its turn comes, so that many large ones are never held at once. */
export interface FileInput {
  name: string;
  /** In bytes. It is checked against the limit before `bytes` is called. */
  size: number;
  bytes(): Promise<Uint8Array>;
  /**
   * Fills `buffer` from `position` on, as far as it can, and gives the number of bytes. With this a
   * large array or table is read a piece at a time, and never held whole.
   */
  read?(buffer: Uint8Array, position: number): number;
}

/** Pixels as a canvas holds them: row by row, four bytes each. */
export interface Rgba {
  width: number;
  height: number;
  rgba: Uint8Array | Uint8ClampedArray;
}

/**
 * Decodes a picture that we have no reader for, upright; null if it cannot either. It may reduce
 * the picture, though not its shorter side below `shorterSide`.
 */
export type ImageDecoder = (bytes: Uint8Array, shorterSide: number) => Promise<Rgba | null>;

export interface ReadOptions {
  choices?: Choices;
  /** The run that the data is for. Its own files are read as they were for it, in any order. */
  run?: SavedRun;
  /** The side of a patch. Smaller images are passed over. That of `run`, or else 8, if left out. */
  patch?: number;
  /** The size of an example, or its possible sizes, where no `run` fixes it. It picks a matrix's axis. */
  visible?: number | number[];
  /** In a browser, `decodeInBrowser`. */
  decodeImage?: ImageDecoder;
  /** Looked at between files. */
  signal?: AbortSignal;
  /** Called before each file, with the number of files that are done. */
  onProgress?: (done: number, total: number, name: string) => void;
}
