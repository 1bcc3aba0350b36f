/** A worker that holds one share of the examples. */

import { type Endpoint, transfer } from "comlink";
import type { Examples, Shape } from "../types.ts";
import { adoptEngine, type Build } from "../wasm.ts";
import { serve } from "../worker/server.ts";
import { Share } from "./share.ts";

let share: Share;

const api = {
  async start(module: WebAssembly.Module, build: Build, shape: Shape, examples: Examples) {
    share = new Share(await adoptEngine(module, build), shape, examples);
  },
  encode: (theta: Float64Array) => share.encode(theta),
  async backpropagate(sparsitySlopes: Float64Array) {
    const sums = await share.backpropagate(sparsitySlopes);
    return sums && transfer(sums, [sums.buffer]);
  },
  interrupt: () => share.interrupt(),
};

export type ShareWorker = typeof api;

const nodePort = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
serve(api, nodePort as Endpoint | undefined);
