/** What passes between the page and the worker that trains. */

import type { Raster } from "../../lib/tiles.ts";
import type { HistoryPoint, Preparation, Settings, Tile, Units } from "../../lib/types.ts";
import type { Moment, TrainingData } from "../session.ts";
import type { SourceHandle } from "../shared/source-handle.ts";

/** Where a run begins. With no θ, it is the seed's random start. */
export interface Start {
  theta?: Float64Array;
  /** The curve that led to θ, when the run continues an earlier one. */
  history?: readonly HistoryPoint[];
}

export interface OpenRequest extends Start {
  source: SourceHandle;
  /** Taken instead of `source` if it alone reproduces the cost at the end of `history`. */
  otherSource?: SourceHandle;
  settings: Settings;
  /** Those of a saved model, which must meet its examples as it did in training. */
  preparation?: Preparation;
  tile?: Tile;
}

export interface Opened {
  data: Omit<TrainingData, "source">;
  usedOtherSource: boolean;
  /** The first few examples. */
  samples: Raster;
  build: string;
  workers: number;
  first: Batch & { frame: Frame };
}

export interface AdvanceRequest {
  settings: Settings;
  /** The most points to compute. The worker answers sooner when a frame's time is up. */
  points: number;
  restart?: Start;
}

/** A moment with its filters, drawn without gaps. */
export interface Frame {
  moment: Moment;
  mosaic: Raster;
}

/** A point as replay keeps it. Training evaluates in f32, so little is lost with half the bytes. */
export interface Snapshot {
  point: HistoryPoint;
  theta: Float32Array;
  units: Units;
}

export interface Batch {
  snapshots: Snapshot[];
  /** Of the last snapshot, or null if there is none. */
  frame: Frame | null;
  evaluations: number;
  converged: boolean;
  seconds: number;
}
