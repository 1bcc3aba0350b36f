/** Loads the crate's build with the `bench` feature. */

import init from "../../build/bench-wasm/bench.js";
import { type Build, compile } from "../../lib/wasm.ts";

export * from "../../build/bench-wasm/bench.js";

export async function loadBenchModule(build: Build): Promise<void> {
  const url =
    build === "relaxed"
      ? new URL("../../build/bench-wasm/bench-relaxed.bin", import.meta.url)
      : new URL("../../build/bench-wasm/bench-simd128.bin", import.meta.url);
  await init({ module_or_path: await compile(url, "the benchmark's module") });
}
