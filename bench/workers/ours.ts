/** Our engine, exactly as it ships. */

import { initialTheta } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { Training, type TrainingOptions } from "../../lib/training.ts";
import type { Checkpoint, Optimizer, Penalties, PresetName, Settings } from "../../lib/types.ts";
import type { Shard } from "../../lib/wasm/engine.js";
import { type Build, type Engine, loadEngine } from "../../lib/wasm.ts";
import { serve } from "../../lib/worker/server.ts";
import type { Problem } from "../problems.ts";
import { contestant } from "./contestant.ts";

export interface Goal {
  evaluations: number;
  /** An exact cost at which to stop early. */
  cost?: number;
}

let engine: Engine;
let shard: Shard | undefined;
let held: Training | undefined;

function begin(
  problem: Problem,
  optimizer: Optimizer,
  options: TrainingOptions,
): Promise<Training> {
  const settings = { ...problem.shape, ...problem.penalties, optimizer, seed: 1 };
  return Training.create(problem.examples, settings, { theta: problem.theta, ...options });
}

async function pursue(training: Training, goal: Goal): Promise<number> {
  const cost = () => (training.point && !training.point.estimate ? training.point.total : Infinity);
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

  /** A whole run, whose budget is the goal's evaluations. Its time includes the set-up. */
  async train(problem: Problem, optimizer: Optimizer, goal: Goal, workers?: number) {
    const start = performance.now();
    const training = await begin(problem, optimizer, { workers, maxEvaluations: goal.evaluations });
    const cost = await pursue(training, goal);
    const [ms, { evaluations, model }] = [performance.now() - start, training];
    training.dispose();
    return { cost, evaluations, ms, theta: model.theta };
  },

  /** The exact cost at most so many passes after a slider has moved, with no budget to fit. */
  async afterMove(problem: Problem, moved: Penalties, passes: number): Promise<number> {
    const training = await begin(problem, "minibatch", {});
    await training.step();
    const end = training.evaluations + passes;
    training.setPenalties(moved);
    let last: Checkpoint | undefined;
    for await (const point of training) {
      if (point.evaluations > end) break;
      last = training.checkpointAt(point);
    }
    const exact = last && (await training.measure(last));
    training.dispose();
    return exact?.point.total ?? Infinity;
  },

  async hold(problem: Problem, workers: number): Promise<void> {
    held = await begin(problem, "preconditioned", { workers });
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
