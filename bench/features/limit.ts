/** The limit of 128-bit vectors: multiply-adds with nothing to load or store. */

const COUNT = 1e8;
const CALLS = 100;

/** In f32, and without fusing, as the library runs in Node 20. */
export async function multiplyAddsPerMs(): Promise<number> {
  // It is built after the benchmark has started.
  const { loadBenchModule, multiplyAdds } = await import("../workers/bench-module.ts");
  await loadBenchModule("simd128");
  const times = Array.from({ length: CALLS }, () => {
    const start = performance.now();
    multiplyAdds(COUNT);
    return performance.now() - start;
  });
  return COUNT / Math.min(...times);
}
