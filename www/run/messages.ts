/** What passes between the page and the worker that trains. */

import type { Appearance } from "../../lib/appearance.ts";
import type { Measures } from "../../lib/measures.ts";
import type { Raster } from "../../lib/tiles.ts";
import type { TrainingOptions } from "../../lib/training.ts";
import type {
  Checkpoint,
  Dataset,
  HistoryPoint,
  SavedRun,
  Settings,
  Source,
} from "../../lib/types.ts";
import type { SourceHandle } from "../shared/source-handle.ts";

/** The examples in training. They stay in the workers: `loadDataset` makes them again. */
export interface TrainingData extends Omit<Dataset, "values" | "picked"> {
  source: SourceHandle;
  kind: Source["kind"];
  /** The settings at the time of preparation. Those that act on a running model may have moved since. */
  settings: Settings;
}

/** The settings that depend on the source, when the user asks for no others. */
export const USUAL = ["examples", "optimizer"] as const;
export type Usual = Pick<Settings, (typeof USUAL)[number]>;

/**
 * A fresh run, from `theta` or else the seed's random start, or a saved one of any format version.
 * The settings that `usual` names get their usual values for the source.
 */
export type OpenRequest = { source: SourceHandle } & (
  | { settings: Settings; theta?: Float64Array; usual?: readonly (keyof Usual)[] }
  | { saved: SavedRun; version?: number; changes?: Partial<Settings> }
);

export interface Opened {
  data: Omit<TrainingData, "source">;
  /** Whether a saved run has met the examples that it was trained on. Null if it cannot tell. */
  isOwnData: boolean | null;
  /** Whether its pixels ran in the other order. */
  isReordered: boolean;
  usual: Usual;
  /** The curve of a saved run. */
  history: HistoryPoint[];
  /** A few of the examples. */
  samples: Raster;
  build: string;
  workers: number;
  first: Batch;
}

/** Where a run on the same examples begins. With no θ, it is the seed's random start. */
export type Start = Pick<TrainingOptions, "theta" | "history">;

export interface AdvanceRequest {
  settings: Settings;
  /** The most points to compute. The worker answers sooner when a frame's time is up. */
  points: number;
  restart?: Start;
  /** Whether a run that has settled goes on to its minimum. */
  goOn?: boolean;
}

export interface DrawnCheckpoint extends Checkpoint {
  /** A tile for each unit, without gaps. It is empty where the values are no pixels. */
  filters: Raster;
  appearance: Appearance;
}

export interface ShownMeasures extends Omit<Measures, "units"> {
  /** The unexplained share on examples that were not trained on, or null with none. Found at rest only. */
  heldOut?: number | null;
  estimate: boolean;
  /** Whether a slider has moved since they were taken. */
  outdated?: boolean;
}

export interface Batch {
  checkpoints: Checkpoint[];
  /** The last of them, if there are any. */
  latest: DrawnCheckpoint | null;
  evaluations: number;
  /** Whether the run has ended. If it has only `settled`, it can go on. */
  converged: boolean;
  settled?: boolean;
  seconds: number;
}
