/// <reference lib="esnext.disposable" preserve="true" />

/** One training run, driven an evaluation or an iteration at a time. */

import { bestPoolSize, ShardPool } from "./parallel/pool.ts";
import type {
  Checkpoint,
  Examples,
  HistoryPoint,
  Model,
  Optimizer,
  Penalties,
  Settings,
  StopReason,
  Units,
} from "./types.ts";
import type { Trainer } from "./wasm/engine.js";
import { type Build, loadEngine } from "./wasm.ts";

export type TrainingSettings = Penalties &
  Pick<Settings, "hidden" | "decoder" | "optimizer" | "seed">;

export interface TrainingOptions {
  /** Where to start. The default is the seed's random θ. */
  theta?: Float64Array;
  /** The curve that led to `theta`, as for `restart`. */
  history?: readonly HistoryPoint[];
  /** How many threads share the examples, counting the caller's. The default suits the problem. */
  workers?: number;
}

/** `for await` gives the points of its curve, and `using` disposes of it. */
export class Training {
  readonly build: Build;
  readonly #trainer: Trainer;
  readonly #pool: ShardPool;
  #point: HistoryPoint | null = null;
  /** Aborts the evaluation under way, if there is one. */
  #evaluation: AbortController | null = null;
  #disposed = false;

  private constructor(build: Build, trainer: Trainer, pool: ShardPool) {
    this.build = build;
    this.#trainer = trainer;
    this.#pool = pool;
  }

  static async create(
    examples: Examples,
    settings: TrainingSettings,
    { theta, history = [], workers }: TrainingOptions = {},
  ): Promise<Training> {
    const { hidden, decoder, optimizer, seed } = settings;
    const shape = { visible: examples.visible, hidden, decoder };
    const engine = await loadEngine();
    const trainer = new engine.Trainer(shape, settings, optimizer, seed, examples);
    try {
      if (theta) trainer.restart(theta, [...history]);
      const size = Math.min(workers ?? bestPoolSize(shape, examples.count), examples.count);
      if (!(Number.isInteger(size) && size >= 1))
        throw new Error(`There cannot be ${size} workers.`);
      const pool = await ShardPool.start(engine, shape, examples, size);
      return new Training(engine.build, trainer, pool);
    } catch (error) {
      trainer.free();
      throw error;
    }
  }

  /** The best model so far. Its θ is a copy. */
  get model(): Model {
    return this.#trainer.model;
  }

  /** Before θ has been evaluated, every ρ̂ is 0 and no unit counts as collapsed. */
  get units(): Units {
    return this.#trainer.units;
  }

  /** The model and its units at `point`, which must be the latest. */
  checkpointAt(point: HistoryPoint): Checkpoint {
    return { model: this.model, units: this.units, point };
  }

  /** The latest point of the cost curve. */
  get point(): HistoryPoint | null {
    return this.#point;
  }

  get iteration(): number {
    return this.#trainer.iteration;
  }

  get evaluations(): number {
    return this.#trainer.evaluations;
  }

  /** Null while there is more to do. A change of settings makes it null again. */
  get stopReason(): StopReason | null {
    return this.#trainer.stopReason ?? null;
  }

  get workers(): number {
    return this.#pool.size;
  }

  /**
   * One evaluation of cost and gradient. It gives null if that led to no new point, or if `signal`
   * or a change of the run interrupted it.
   */
  async advance(signal?: AbortSignal): Promise<HistoryPoint | null> {
    this.#interrupt();
    const theta = signal?.aborted ? undefined : this.#trainer.ask();
    if (!theta) return null;

    const evaluation = new AbortController();
    this.#evaluation = evaluation;
    signal?.addEventListener("abort", () => this.#interrupt(), { signal: evaluation.signal });
    try {
      const activities = await this.#pool.run("encode", theta);
      if (!activities || evaluation.signal.aborted) return null;
      const sums = await this.#pool.run("backpropagate", this.#trainer.gather(activities));
      if (!sums || evaluation.signal.aborted) return null;
      const point = this.#trainer.tell(sums) ?? null;
      this.#point = point ?? this.#point;
      return point;
    } catch (error) {
      if (this.#disposed) return null;
      throw error;
    } finally {
      evaluation.abort();
    }
  }

  /** Evaluates until there is a new point. It gives null at the end, or once `signal` aborts. */
  async step(signal?: AbortSignal): Promise<HistoryPoint | null> {
    while (!this.#disposed && !signal?.aborted && !this.stopReason) {
      const point = await this.advance(signal);
      if (point) return point;
    }
    return null;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<HistoryPoint, void> {
    for (let point = await this.step(); point; point = await this.step()) yield point;
  }

  /** Acts on the running model, and revives collapsed units where the change may allow them. */
  setPenalties(penalties: Penalties): void {
    this.#trainer.setPenalties(penalties);
    this.#interrupt();
  }

  setOptimizer(optimizer: Optimizer): void {
    this.#trainer.setOptimizer(optimizer);
    this.#interrupt();
  }

  /**
   * `history` is the curve that led to `theta`. Its counts go on, and penalties that differ from
   * those of its last step revive collapsed units, as they would have in that run.
   */
  restart(theta: Float64Array, history: readonly HistoryPoint[] = []): void {
    this.#trainer.restart(theta, [...history]);
    this.#interrupt();
    this.#point = null;
  }

  /** Frees the memory and ends the workers. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#interrupt();
    this.#pool.dispose();
    this.#trainer.free();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #interrupt(): void {
    if (!this.#evaluation || this.#evaluation.signal.aborted) return;
    this.#evaluation.abort();
    this.#pool.interrupt();
  }
}
