/** The plain data that passes between the library, the page's workers and the command. */

export type Decoder = "sigmoid" | "linear";
export type Whitening = "spectrum" | "zca" | "none";
export type Optimizer = "preconditioned" | "classic" | "descent";
export type PresetName = "natural" | "digits" | "colour";

export interface Penalties {
  /** λ, the strength of weight decay. */
  lambda: number;
  /** β, the strength of the sparsity term. */
  beta: number;
  /** ρ, the mean activation that each unit should have. */
  rho: number;
}

/** Everything that fixes a run, given its source. */
export interface Settings extends Penalties {
  /** Names the bundled data and the defaults of all other settings. */
  preset: PresetName;
  seed: number;
  hidden: number;
  /** The side of a patch, in pixels. Ready-made examples keep their own size. */
  patch: number;
  /** The number of patches to cut, or the most ready-made examples to use. */
  examples: number;
  /** 1 cuts grey patches and 3 colour ones. */
  channels: 1 | 3;
  /** Images are reduced until their shorter side is at most this many pixels. */
  resolution: number;
  whitening: Whitening;
  decoder: Decoder;
  optimizer: Optimizer;
}

export interface Picture {
  name: string;
  width: number;
  height: number;
  channels: 1 | 3;
  /** One channel after another, each row by row. A photograph's values lie in [0, 1]. */
  pixels: Float32Array;
  /** Whether its spectrum is flat already, as in the exercise's IMAGES.mat. */
  whitened: boolean;
}

/** How the values of one example make a picture: one channel after another, each in `order`. */
export interface Tile {
  width: number;
  height: number;
  channels: 1 | 3;
  order: "columns" | "rows";
}

/** `unit` leaves values alone, `bytes` divides by 255, `normalise` maps ±3σ to [0.1, 0.9]. */
export type Scaling = "unit" | "bytes" | "normalise";

export interface ImageSource {
  kind: "images";
  images: Picture[];
}

export interface ExampleSource {
  kind: "examples";
  visible: number;
  count: number;
  /** One example after another, before scaling. */
  values: Float32Array;
  scaling: Scaling;
  /** May have more pixels than `visible`, when that is no rectangle's area. */
  tile: Tile;
}

/** Data as it was read, before it is prepared. */
export type Source = ImageSource | ExampleSource;

/** What was done to the examples, in this order, and must be done to new ones. */
export interface Preparation {
  /** Whether images had their spectrum flattened before patches were cut. */
  spectrum: boolean;
  /** Values were divided by this. */
  divisor: number;
  /** Each example lost its own mean, and ±clip was mapped to [0.1, 0.9]. */
  clip: number | null;
  /** `mean` (v) was subtracted, and the result multiplied by the symmetric `matrix` (v×v). */
  zca: { mean: Float64Array; matrix: Float64Array } | null;
}

export interface Examples {
  visible: number;
  count: number;
  /** One example after another: the v×m matrix x, column by column. */
  values: Float32Array;
}

/** Examples that are ready for training. */
export interface Dataset extends Examples {
  tile: Tile;
  preparation: Preparation;
}

export interface Shape {
  visible: number;
  hidden: number;
  decoder: Decoder;
}

export interface Model extends Shape {
  /** [W1(:); W2(:); b1; b2], each matrix column by column. W1 is h×v and W2 is v×h. */
  theta: Float64Array;
}

export interface Cost {
  total: number;
  reconstruction: number;
  decay: number;
  sparsity: number;
}

/** A point of the cost curve. */
export interface HistoryPoint extends Cost, Penalties {
  iteration: number;
  evaluations: number;
  /** `start` and `change` (of settings) open a new stretch of the curve; `step` continues one. */
  event: "start" | "step" | "change";
}

/** Why training ended. All three mean that it has converged. */
export type StopReason = "flat-gradient" | "no-progress" | "precision-limit";

export interface Units {
  /** ρ̂, the mean activation of each unit. */
  rhoHat: Float64Array;
  /** Whether each unit's activation hardly varies over the examples. */
  collapsed: boolean[];
}

/** What a saved .npz or .mat holds. */
export interface SavedRun {
  model: Model;
  settings: Settings;
  tile: Tile;
  preparation: Preparation;
  history: HistoryPoint[];
}
