/** Loads the module that reads and writes files, once per thread. Training never needs it. */

import * as filesGlue from "../wasm/files.js";
import { cacheUnlessFailed, compile, requireSimd } from "../wasm.ts";

export type Files = typeof filesGlue;

const FILES_URL = new URL("../wasm/files.bin", import.meta.url);

const filesSlot = cacheUnlessFailed<Files>();
let hasFiles = false;

export function loadFiles(): Promise<Files> {
  return filesSlot(async () => {
    await requireSimd();
    const module = await compile(FILES_URL, "the part that reads and writes files");
    await filesGlue.default({ module_or_path: module });
    // The glue never lets go of its first instance, so the memory that grows must be another's.
    filesGlue.__wbg_reset_state();
    hasFiles = true;
    return filesGlue;
  });
}

/** For the functions that return no promise. Node loads the module there and then. */
export function filesNow(): Files {
  if (hasFiles) return filesGlue;
  if (FILES_URL.protocol !== "file:") {
    throw new Error("This thread has not loaded the WebAssembly yet: await ready() first.");
  }
  const gzipped = process.getBuiltinModule("node:fs").readFileSync(FILES_URL);
  filesGlue.initSync({ module: process.getBuiltinModule("node:zlib").gunzipSync(gzipped) });
  hasFiles = true;
  return filesGlue;
}

/** Lets a browser's thread call `filterWeights` or `runFromTheta` before anything else. */
export async function ready(): Promise<void> {
  await loadFiles();
}
