/** The limit of 128-bit vectors: multiply-adds with nothing to load or store. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Browser } from "playwright-core";
import { ROOT } from "../../scripts/shell.ts";

const COUNT = 2e8;
const CALLS = 50;

/** In f32, and in Chromium: Node 20 keeps too few of the loop's sums in registers. */
export async function multiplyAddsPerMs(browser: Browser): Promise<number> {
  const read = (name: string) => readFileSync(join(ROOT, "build/bench-wasm", name));
  const glue = `data:text/javascript;base64,${read("bench.js").toString("base64")}`;
  const wasm = gunzipSync(read("bench-simd128.bin")).toString("base64");
  const page = await browser.newPage();
  const times: number[] = await page.evaluate(`import("${glue}").then(async (bench) => {
    await bench.default({ module_or_path: Uint8Array.from(atob("${wasm}"), (c) => c.charCodeAt(0)) });
    return Array.from({ length: ${CALLS} }, () => {
      const start = performance.now();
      bench.multiplyAdds(${COUNT});
      return performance.now() - start;
    });
  })`);
  await page.close();
  return COUNT / Math.min(...times);
}
