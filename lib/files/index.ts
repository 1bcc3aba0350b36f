/** Data and models in, and models and pictures out. docs/data-and-formats.md has the rules. */

export { runFromTheta } from "./bare-theta.ts";
export { decodeInBrowser } from "./browser-decoder.ts";
export { DECISIONS } from "./decisions.ts";
export { historyCsv } from "./history.ts";
export { LIMITS } from "./limits.ts";
export { readFiles } from "./read.ts";
export type * from "./types.ts";
export { writeMatrix, writePng, writeRun } from "./write.ts";
