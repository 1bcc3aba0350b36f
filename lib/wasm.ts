/** Loads the WebAssembly engine, once per thread. */

import { relaxedSimd, simd } from "wasm-feature-detect";
import { readGzippedAsset } from "./asset.ts";
import * as engineGlue from "./wasm/engine.js";

/** `relaxed` adds fused multiply-add. Safari rejects a whole module that holds one. */
export type Build = "simd128" | "relaxed";

export type Engine = typeof engineGlue & {
  build: Build;
  memory: WebAssembly.Memory;
  module: WebAssembly.Module;
};

const ENGINE_URLS: Record<Build, URL> = {
  simd128: new URL("./wasm/engine-simd128.bin", import.meta.url),
  relaxed: new URL("./wasm/engine-relaxed.bin", import.meta.url),
};

const engineSlot = cacheUnlessFailed<Engine>();
let startedEngine: Engine | undefined;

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

async function startEngine(module: WebAssembly.Module, build: Build): Promise<Engine> {
  const { memory } = await engineGlue.default({ module_or_path: module });
  startedEngine = { ...engineGlue, build, memory, module };
  return startedEngine;
}

export async function requireSimd(): Promise<void> {
  if (typeof WebAssembly !== "object" || !(await simd())) {
    throw new Error(
      "This browser lacks WebAssembly SIMD: use Chrome 111, Firefox 121, Safari 16.4 or later.",
    );
  }
}

export async function compile(url: URL, name: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await readGzippedAsset(url, name));
}

export function cacheUnlessFailed<T>(): (load: () => Promise<T>) => Promise<T> {
  let cached: Promise<T> | undefined;
  return (load) => {
    cached ??= load().catch((error) => {
      cached = undefined;
      throw error;
    });
    return cached;
  };
}
