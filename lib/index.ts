/** The package's API, the same in a browser, a worker and Node. See docs/command-and-api.md. */

export type { CheckReport } from "./check.ts";
export { checkWorkspace, testProblem } from "./check.ts";
export {
  historyCsv,
  readFiles,
  runFromTheta,
  writeMatrix,
  writePng,
  writeRun,
} from "./files/index.ts";
export type * from "./files/types.ts";
export type { CostAndGradient, GradientCheck, Trace } from "./model.ts";
export {
  checkGradient,
  costAndGradient,
  encode,
  fastCostAndGradient,
  initialTheta,
  randomSeed,
  reconstruct,
  trace,
} from "./model.ts";
export type { PrepareOptions } from "./prepare.ts";
export { applyPreparation, prepare, preparePicture } from "./prepare.ts";
export { loadPresetSource } from "./presets.ts";
export { presetSettings, SETTINGS } from "./settings.ts";
export type { Raster, TileOptions } from "./tiles.ts";
export { drawTiles, filterWeights } from "./tiles.ts";
export type { TrainingOptions, TrainingSettings } from "./training.ts";
export { Training } from "./training.ts";
export type * from "./types.ts";
export type { Build } from "./wasm.ts";
