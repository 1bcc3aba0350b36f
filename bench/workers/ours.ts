/** Our engine, exactly as it ships. */

import { initialTheta } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { Training } from "../../lib/training.ts";
import type { Optimizer, PresetName, Settings } from "../../lib/types.ts";
import type { Shard } from "../../lib/wasm/engine.js";
import { type Build, type Engine, loadEngine } from "../../lib/wasm.ts";
import { serve } from "../../lib/worker/server.ts";
import type { Problem } from "../problems.ts";
import { contestant } from "./contestant.ts";

export interface Goal {
  evaluations: number;
  cost?: number;
}

let engine: Engine;
let shard: Shard | undefined;
let held: Training | undefined;

function begin(problem: Problem, optimizer: Optimizer, workers?: number): Promise<Training> {
  const settings = { ...problem.shape, ...problem.penalties, optimizer, seed: 1 };
  return Training.create(problem.examples, settings, { theta: problem.theta, workers });
}

async function pursue(training: Training, goal: Goal): Promise<number> {
  const cost = () => training.point?.total ?? Infinity;
  while (training.evaluations < goal.evaluations && !training.stopReason) {
    await training.advance();
    if (cost() <= (goal.cost ?? 0)) break;
  }
  return cost();
}

const api = {
  async start(build: Build): Promise<void> {
    engine = await loadEngine(build);
  },

  ...contestant(({ shape, penalties, examples }) => {
    shard?.free();
    const current = new engine.Shard(shape, examples);
    shard = current;
    return (theta) => {
      const result = current.evaluate(penalties, theta);
      return { cost: result[0], gradient: result.subarray(1) };
    };
  }),

  async preset(name: PresetName, changes: Partial<Settings> = {}): Promise<Problem> {
    const settings = { ...presetSettings(name), ...changes };
    const examples = await prepare(await loadPresetSource(name), settings);
    const { lambda, beta, rho, hidden, decoder, seed } = settings;
    const shape = { visible: examples.visible, hidden, decoder };
    const theta = await initialTheta(shape, seed);
    return { shape, penalties: { lambda, beta, rho }, examples, theta };
  },

  /** A whole run. Its time includes the set-up. */
  async train(problem: Problem, optimizer: Optimizer, goal: Goal) {
    const start = performance.now();
    const training = await begin(problem, optimizer);
    const cost = await pursue(training, goal);
    const result = { cost, evaluations: training.evaluations, ms: performance.now() - start };
    training.dispose();
    return result;
  },

  async hold(problem: Problem, workers: number): Promise<void> {
    held = await begin(problem, "preconditioned", workers);
  },

  /** Milliseconds per evaluation of the held run, with the optimiser and the messages. */
  async goOn(evaluations: number): Promise<number> {
    const training = held as Training;
    const [start, before] = [performance.now(), training.evaluations];
    await pursue(training, { evaluations: before + evaluations });
    return (performance.now() - start) / (training.evaluations - before);
  },

  wasmBytes: (): number => engine.memory.buffer.byteLength,
};

export type Ours = typeof api;
serve(api);
