/** What goes into `readFiles` and what comes out of it. Results are plain data, safe to post. */

import type { Preparation, SavedRun, Scaling, Shape, Source, Tile } from "../types.ts";

/** A file that is read only when its turn comes, so that many large ones are never held at once. */
export interface FileInput {
  name: string;
  /** In bytes. It is checked against the limit before `bytes` is called. */
  size: number;
  bytes(): Promise<Uint8Array>;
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

/** The decisions that reading takes. Each is taken by rule unless it is given here. */
export interface Choices {
  /** Which array of a file holds the data. */
  variable?: string;
  /** Images to cut patches from, one colour photograph, or ready-made examples. */
  content?: "images" | "colour" | "examples";
  /** The axis that counts the examples or images: `first` is a matrix's rows. */
  axis?: "first" | "last";
  /** Which end of each example holds an index or a label instead of a pixel. */
  labels?: "none" | "first" | "last" | "both";
  order?: Tile["order"];
  scaling?: Scaling;
  whitened?: "yes" | "no";
  /** How the matrices inside a bare θ are unrolled. */
  layout?: Tile["order"];
}

export interface Alternative {
  value: string;
  label: string;
}

/** A decision as it was taken. To change it, read again with `choices[name]` set to an alternative. */
export interface Decision {
  name: keyof Choices;
  label: string;
  value: string;
  /** What makes sense for these files, `value` included. */
  alternatives: Alternative[];
}

export interface ReadOptions {
  choices?: Choices;
  /** The side of a patch. Smaller images are passed over. 8 if left out. */
  patch?: number;
  /** The size of an example, where a model fixes it. It picks a matrix's axis if it fits one. */
  visible?: number;
  /** In a browser, `decodeInBrowser`. */
  decodeImage?: ImageDecoder;
  /** Looked at between files. */
  signal?: AbortSignal;
  /** Called before each file, with the number of files that are done. */
  onProgress?: (done: number, total: number, name: string) => void;
}

export interface DataReading {
  source: Source;
  /** One line that says what the files were taken for. */
  description: string;
  decisions: Decision[];
}

/** Weights from someone's own run. `runFromTheta` makes a `SavedRun` of them. */
export interface BareTheta {
  /** As in the file. */
  values: Float64Array;
  /** Every size of network that has this many weights, the likeliest first. The decoder is a guess. */
  shapes: Shape[];
  /** Fixed by the file, by data read with it or by `visible`. If null, ask which of `shapes`. */
  shape: Shape | null;
  /** From `meanPatch` and `ZCAWhite` beside θ. */
  zca: Preparation["zca"];
  /** How an example of each of `shapes` is drawn. */
  tiles: Tile[];
  /** Null leaves it to `runFromTheta`, which tells from the weights. */
  layout: Tile["order"] | null;
  description: string;
  /** The layout, once it is known. */
  decisions: Decision[];
}

/** What a set of files held: data, a model (`run` or `theta`, never both), or data and a model. */
export interface Reading {
  data: DataReading | null;
  run: SavedRun | null;
  theta: BareTheta | null;
  /** The name of the file that `run` or `theta` came from. */
  modelFile: string | null;
  /**
   * The index among the inputs of a learner's workspace: not a model of ours, but two of weights, a
   * cost and a gradient, for the checker. Its θ and data are read too, where they can be.
   */
  workspace: number | null;
  /** One sentence for each file, or part of one, that was passed over. */
  notes: string[];
}

export type ModelFormat = "npz" | "mat";
