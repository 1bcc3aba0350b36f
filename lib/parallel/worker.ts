/** A worker that holds one shard of the examples. */

import { type Endpoint, transfer } from "comlink";
import type { Examples, Shape } from "../types.ts";
import { adoptEngine, type Build } from "../wasm.ts";
import { serve } from "../worker/server.ts";
import { SlicedShard } from "./sliced-shard.ts";

let shard: SlicedShard;

const api = {
  async start(module: WebAssembly.Module, build: Build, shape: Shape, examples: Examples) {
    shard = new SlicedShard(await adoptEngine(module, build), shape, examples);
  },
  encode: (theta: Float64Array) => shard.encode(theta),
  async backpropagate(sparsitySlopes: Float64Array) {
    const sums = await shard.backpropagate(sparsitySlopes);
    return sums && transfer(sums, [sums.buffer]);
  },
  evaluatePart(part: Float32Array) {
    const sums = shard.evaluatePart(part);
    return transfer(sums, [sums.buffer]);
  },
  interrupt: () => shard.interrupt(),
};

export type ShardWorker = typeof api;

const nodePort = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
serve(api, nodePort as Endpoint | undefined);
