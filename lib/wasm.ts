/** Loads the WebAssembly modules, once per thread. */

import { relaxedSimd, simd } from "wasm-feature-detect";
import { readGzippedAsset } from "./asset.ts";
import * as engineGlue from "./wasm/engine.js";
import * as filesGlue from "./wasm/files.js";

/** `relaxed` adds fused multiply-add. Safari rejects a whole module that holds one. */
export type Build = "simd128" | "relaxed";

export type Engine = typeof engineGlue & {
  build: Build;
  memory: WebAssembly.Memory;
  module: WebAssembly.Module;
};

export type Files = typeof filesGlue;

const ENGINE_URLS: Record<Build, URL> = {
  simd128: new URL("./wasm/engine-simd128.bin", import.meta.url),
  relaxed: new URL("./wasm/engine-relaxed.bin", import.meta.url),
};

const FILES_URL = new URL("./wasm/files.bin", import.meta.url);

const engineSlot = cacheUnlessFailed<Engine>();
const filesSlot = cacheUnlessFailed<Files>();
let startedEngine: Engine | undefined;
let hasFiles = false;

/** The thread's engine. The first call decides the build, since both share one JavaScript glue. */
export async function loadEngine(build?: Build): Promise<Engine> {
  const engine = await engineSlot(async () => {
    await requireSimd();
    const fastest = (await relaxedSimd()) ? "relaxed" : "simd128";
    if (build === "relaxed" && fastest !== "relaxed") {
      throw new Error("The relaxed build needs relaxed SIMD, which is not available here.");
    }
    const chosen = build ?? fastest;
    return startEngine(await compile(ENGINE_URLS[chosen], "the training engine"), chosen);
  });
  if (build && build !== engine.build) {
    throw new Error(
      `This thread already runs the ${engine.build} build, so it cannot load ${build}.`,
    );
  }
  return engine;
}

/** Starts a worker's engine from a module that another thread has compiled. */
export function adoptEngine(module: WebAssembly.Module, build: Build): Promise<Engine> {
  return engineSlot(() => startEngine(module, build));
}

export function engineIfLoaded(): Engine | undefined {
  return startedEngine;
}

/** The module that reads and writes files and checks implementations. */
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

async function startEngine(module: WebAssembly.Module, build: Build): Promise<Engine> {
  const { memory } = await engineGlue.default({ module_or_path: module });
  startedEngine = { ...engineGlue, build, memory, module };
  return startedEngine;
}

async function requireSimd(): Promise<void> {
  if (typeof WebAssembly !== "object" || !(await simd())) {
    throw new Error(
      "This browser lacks WebAssembly SIMD: use Chrome 111, Firefox 121, Safari 16.4 or later.",
    );
  }
}

export async function compile(url: URL, name: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readGzippedAsset(url, name));
}

function cacheUnlessFailed<T>(): (load: () => Promise<T>) => Promise<T> {
  let cached: Promise<T> | undefined;
  return (load) => {
    cached ??= load().catch((error) => {
      cached = undefined;
      throw error;
    });
    return cached;
  };
}
