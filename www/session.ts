/** All that a view may know of the running model, and all that it may do to it. */

import type {
  HistoryPoint,
  Model,
  Preparation,
  PresetName,
  Settings,
  Tile,
  Units,
} from "../lib/types.ts";
import type { SourceHandle } from "./shared/source-handle.ts";

export type State = "loading" | "training" | "paused" | "converged" | "error";

/** `normal` holds back a fresh start only; `slow` and `gentle` hold back every step. */
export type Pace = "slow" | "gentle" | "normal" | "max";

/** The examples in training. They stay in the workers: `loadDataset` makes them again. */
export interface TrainingData {
  source: SourceHandle;
  kind: "images" | "examples";
  /** The settings at the time of preparation. λ, β, ρ and the optimiser may have moved since. */
  settings: Settings;
  visible: number;
  count: number;
  tile: Tile;
  preparation: Preparation;
}

/** The model at one point of the curve. Never changed, so it can be held and compared by identity. */
export interface Moment {
  model: Model;
  units: Units;
  /** Holds the λ, β and ρ that the model was evaluated with. */
  point: HistoryPoint;
}

/** True means that it dealt with the files. `openAnyway` still opens them as data or a model. */
export type FileClaim = (files: File[], openAnyway: () => void) => Promise<boolean>;

/** Each event is named after the property that changed. `moment` comes at most once a frame. */
export type SessionEvent = "settings" | "data" | "moment" | "state" | "selectedUnit";

export interface Session {
  /** What the controls show. While `state` is `loading`, they run ahead of `data` and `moment`. */
  readonly settings: Settings;
  /** Null until the first load. Replaced, never changed. */
  readonly data: TrainingData | null;
  /** What the filters show: the newest point, or an earlier one during replay. It fits `data`. */
  readonly moment: Moment | null;
  /** Thinned in very long runs. Grows with `moment`. */
  readonly history: readonly HistoryPoint[];
  readonly state: State;
  /** The unit picked on the filters, counted from 0. */
  readonly selectedUnit: number | null;

  /** Returns the function that ends the subscription. */
  on(events: SessionEvent | SessionEvent[], listener: () => void): () => void;

  /**
   * λ, β, ρ and the optimiser act on the running model; any other change starts a new run.
   * Like all that return a promise here, it never rejects: a refusal is shown to the user, the run
   * goes on, and the answer is false. It is also false when a later request overtook this one.
   */
  change(settings: Partial<Settings>): Promise<boolean>;
  /** A new run on the same source: from `theta` if given, else from the seed's random start. */
  startRun(settings: Partial<Settings>, theta?: Float64Array): Promise<boolean>;
  /** A new run on a preset's own data, with its settings except for `overrides`. */
  startPreset(preset: PresetName, overrides?: Partial<Settings>): Promise<boolean>;

  selectUnit(unit: number | null): void;

  /** Offers every dropped, picked or pasted batch to `claim` first. */
  interceptFiles(claim: FileClaim): void;
}
