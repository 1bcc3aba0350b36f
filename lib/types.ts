/** The plain data that passes between the library, the page's workers and the command. */

import type { HistoryPoint, Model, Source, Units } from "./wasm/engine.js";

// The build generates these from the Rust types of the same names.
export type {
  Cost,
  Dataset,
  Decoder,
  Examples,
  Fingerprint,
  HistoryPoint,
  Model,
  Optimizer,
  Penalties,
  Picture,
  Preparation,
  PresetName,
  Provenance,
  SavedRun,
  Scaling,
  Settings,
  Shape,
  Source,
  Sparsity,
  StopReason,
  Tile,
  Units,
  Whitening,
} from "./wasm/engine.js";

export type ImageSource = Extract<Source, { kind: "images" }>;
export type ExampleSource = Extract<Source, { kind: "examples" }>;

/** The model at one point of the curve. It is never changed, so it can be compared by identity. */
export interface Checkpoint {
  model: Model;
  units: Units;
  /** Holds the λ, β and ρ that the model was evaluated with. */
  point: HistoryPoint;
}
