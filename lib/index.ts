/** The package's API, the same in a browser, a worker and Node. See docs/command-and-api.md. */

export type { CheckReport } from "./check.ts";
export { checkWorkspace, testProblem } from "./check.ts";
export { ready } from "./files/load.ts";
export { readFiles, runFromTheta } from "./files/read.ts";
export type * from "./files/types.ts";
export { writeMatrix, writePng, writeRun, writeSae, writeSaeZip } from "./files/write.ts";
export { filterWeights } from "./filter-weights.ts";
export { historyCsv } from "./history.ts";
export type { Found, MeasureOptions, Measures } from "./measures.ts";
export { findDirections, heldOutUnexplained, measures, nearestWithout } from "./measures.ts";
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
export type { PrepareOptions, ResumeOptions } from "./prepare.ts";
export { applyPreparation, prepare, preparePicture, resume, settingsFor } from "./prepare.ts";
export { loadPresetSource, loadWords, planted, plantedDirections } from "./presets.ts";
export { presetSettings, SETTINGS } from "./settings.ts";
export type { Raster, TileOptions } from "./tiles.ts";
export { drawTiles } from "./tiles.ts";
export type { TrainingOptions, TrainingSettings } from "./training.ts";
export { Training } from "./training.ts";
export type * from "./types.ts";
export type {
  CostAndGradient,
  GradientCheck,
  Resumed,
  Trace,
} from "./wasm/engine.js";
export type { Build } from "./wasm.ts";
