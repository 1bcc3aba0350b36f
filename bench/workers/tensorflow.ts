/** TensorFlow.js on its wasm backend. */

import { getThreadsCount, setThreadsCount, setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import plain from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url";
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import threaded from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url";
import * as tf from "@tensorflow/tfjs-core";
import { serve } from "../../lib/worker/server.ts";
import type { Problem } from "../problems.ts";
import { loadBenchModule, PlainLbfgs } from "./bench-module.ts";
import { contestant } from "./contestant.ts";
import type { Goal } from "./ours.ts";
import { type Adam, adam } from "./tensorflow-adam.ts";
import { automatic, byHand } from "./tensorflow-cost.ts";

const costs = { automatic, byHand };
let style: keyof typeof costs;

const api = {
  async start(chosen: keyof typeof costs, threads: number): Promise<void> {
    style = chosen;
    setWasmPaths({
      "tfjs-backend-wasm.wasm": plain,
      "tfjs-backend-wasm-simd.wasm": simd,
      "tfjs-backend-wasm-threaded-simd.wasm": threaded,
    });
    tf.enableProdMode();
    tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", threads > 1);
    // The backend uses at most half the cores that it sees.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 * threads });
    setThreadsCount(threads);
    if (!(await tf.setBackend("wasm")) || getThreadsCount() !== threads) {
      throw new Error(`TensorFlow.js did not start with ${threads} threads.`);
    }
    await loadBenchModule("simd128");
  },

  ...contestant((problem) => costs[style](problem)),

  /** A whole run under plain L-BFGS. Its time includes the set-up. */
  train(problem: Problem, goal: Required<Goal>) {
    const start = performance.now();
    const evaluate = costs[style](problem);
    const optimizer = new PlainLbfgs(problem.shape, problem.theta);
    let [cost, evaluations] = [Infinity, 0];
    while (cost > goal.cost && evaluations < goal.evaluations) {
      const theta = optimizer.ask();
      if (!theta) break;
      const trial = evaluate(theta);
      evaluations++;
      if (optimizer.tell(trial.cost, new Float64Array(trial.gradient))) cost = trial.cost;
    }
    optimizer.free();
    return { cost, evaluations, ms: performance.now() - start };
  },

  /** A whole run under Adam. Its time includes the set-up, but not finding its last cost. */
  trainWithAdam(problem: Problem, settings: Adam) {
    const start = performance.now();
    const theta = adam(problem, settings);
    const ms = performance.now() - start;
    const cost = tf.tidy(() => byHand(problem)(theta).cost);
    return { cost, evaluations: settings.passes, ms };
  },
};

export type TensorFlow = typeof api;
serve(api);
