/** A worker that helps the trainer: with parts of mini-batches and, for KL, a shard of the examples. */

import { type Endpoint, transfer } from "comlink";
import { Slicer } from "../slicer.ts";
import type { Examples, Shape } from "../types.ts";
import type { PartEvaluator } from "../wasm/engine.js";
import { adoptEngine, type Build } from "../wasm.ts";
import { serve } from "../worker/server.ts";
import { SlicedShard } from "./sliced-shard.ts";

const slicer = new Slicer();
let passes: SlicedShard;
let parts: Pick<PartEvaluator, "evaluatePart">;

const api = {
  async start(module: WebAssembly.Module, build: Build, shape: Shape, share?: Examples) {
    const engine = await adoptEngine(module, build);
    if (share) passes = new SlicedShard(new engine.Shard(shape, share), slicer);
    parts = share ? passes.shard : new engine.PartEvaluator();
  },
  encode: (theta: Float64Array) => passes.encode(theta),
  async backpropagate(sparsitySlopes: Float64Array) {
    const sums = await passes.backpropagate(sparsitySlopes);
    return sums && transfer(sums, [sums.buffer]);
  },
  evaluatePart(part: Float32Array) {
    const sums = parts.evaluatePart(part);
    return transfer(sums, [sums.buffer]);
  },
  interrupt: () => slicer.interrupt(),
};

export type HelperApi = typeof api;

const nodePort = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
serve(api, nodePort as Endpoint | undefined);
