/// <reference lib="esnext.disposable" preserve="true" />

/** One training run, driven an evaluation or an iteration at a time. */

import { DictionaryPool } from "./parallel/dictionary-pool.ts";
import { KlPool } from "./parallel/kl-pool.ts";
import { bestPoolSize, type Pool } from "./parallel/pool.ts";
import {
  checkSetting,
  checkSettings,
  differ,
  penaltiesOf,
  shapeOf,
  slidersOf,
} from "./settings.ts";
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
  Pick<Settings, "hidden" | "decoder" | "optimizer" | "seed"> &
  Partial<Pick<Settings, "sparsity">>;

export interface TrainingOptions {
  /** Where to start. The default is the seed's start. */
  theta?: Float64Array;
  /** The curve that led to `theta`, as for `restart`. */
  history?: readonly HistoryPoint[];
  /** How many threads share the examples, counting the caller's. The default suits the problem. */
  workers?: number;
  /** Ends the run after this many evaluations. Mini-batches fit their schedule to it. */
  maxEvaluations?: number;
}

const DISPOSED = "This training has been disposed of: take what you need from it before that.";

/**
 * `for await` gives the points of its curve, and `using` disposes of it. Calls of `step` and
 * `advance` that overlap take their turns.
 */
export class Training {
  readonly build: Build;
  readonly #pool: Pool;
  /** Null once it is disposed of. */
  #liveTrainer: Trainer | null;
  #settings: TrainingSettings;
  #point: HistoryPoint | null = null;
  /** Aborts the evaluation under way, if there is one. */
  #evaluation: AbortController | null = null;
  /** The calls that have not ended, and the last of them. */
  #calls = 0;
  #lastCall: Promise<unknown> = Promise.resolve();

  private constructor(build: Build, trainer: Trainer, pool: Pool, settings: TrainingSettings) {
    this.build = build;
    this.#liveTrainer = trainer;
    this.#pool = pool;
    this.#settings = settings;
  }

  static async create(
    examples: Examples,
    settings: TrainingSettings,
    { theta, history = [], workers, maxEvaluations }: TrainingOptions = {},
  ): Promise<Training> {
    // The same rule as for a saved run, so that whatever trains can be saved.
    const { hidden, decoder, optimizer, seed, sparsity = "kl" } = settings ?? {};
    checkSetting("sparsity", sparsity);
    checkSettings(settings, [...slidersOf(sparsity), "hidden", "decoder", "optimizer", "seed"]);
    const own = { ...penaltiesOf(settings, sparsity), hidden, decoder, optimizer, seed, sparsity };
    const shape = shapeOf(examples?.visible, own);
    const engine = await loadEngine();
    const trainer = new engine.Trainer(shape, own, optimizer, seed, examples);
    let pool: Pool | undefined;
    try {
      if (theta) trainer.restart(theta, [...history]);
      if (maxEvaluations !== undefined) trainer.setBudget(checkBudget(maxEvaluations));
      const wanted = workers ?? bestPoolSize(shape, examples.count);
      const size = Math.min(wanted, trainer.mostThreads ?? examples.count);
      if (!(Number.isInteger(size) && size >= 1))
        throw new Error(`There cannot be ${size} workers.`);
      pool = new (sparsity === "kl" ? KlPool : DictionaryPool)(trainer, size);
      await pool.start(engine, shape, examples);
      return new Training(engine.build, trainer, pool, own);
    } catch (error) {
      pool?.dispose();
      trainer.free();
      throw error;
    }
  }

  /** The model at the latest point. Its θ is a copy. */
  get model(): Model {
    return this.#trainer.model;
  }

  /** Before θ has been evaluated, every ρ̂ is 0 and no unit counts as collapsed. */
  get units(): Units {
    return this.#trainer.units;
  }

  /** The model and its units at `point`, which must be the latest. */
  checkpointAt(point: HistoryPoint): Checkpoint {
    // After an interruption a dictionary may be some steps further on, where the cost is not known.
    const hasMoved = this.#settings.sparsity !== "kl" && this.evaluations !== point.evaluations;
    const at = hasMoved ? { ...point, estimate: true } : point;
    return { model: this.model, units: this.units, point: at };
  }

  /** The latest point of the cost curve. */
  get point(): HistoryPoint | null {
    return this.#point;
  }

  get iteration(): number {
    return this.#trainer.iteration;
  }

  /** The work so far, in passes over the examples. Mini-batches count as their share of one. */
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
   * One evaluation of cost and gradient, or the mini-batches up to their next point. It gives null
   * if that led to no new point, or if `signal` or a change of the run interrupted it.
   */
  advance(signal?: AbortSignal): Promise<HistoryPoint | null> {
    return this.#inTurn(() => this.#evaluate(signal));
  }

  /** Evaluates until there is a new point. It gives null at the end, or once `signal` aborts. */
  step(signal?: AbortSignal): Promise<HistoryPoint | null> {
    return this.#inTurn(async () => {
      while (this.#liveTrainer && !signal?.aborted && !this.stopReason) {
        const point = await this.#evaluate(signal);
        if (point) return point;
      }
      return null;
    });
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<HistoryPoint, void> {
    do {
      const point = await this.step();
      if (!point) return;
      yield point;
    } while (this.#liveTrainer);
  }

  /**
   * The checkpoint with its cost and units from all the examples, if they are estimates. That is
   * not counted, and changes nothing in the run. It gives null if `signal` interrupts it.
   */
  measure(checkpoint: Checkpoint, signal?: AbortSignal): Promise<Checkpoint | null> {
    const { model } = checkpoint;
    const { estimate, ...point } = checkpoint.point;
    if (!estimate) return Promise.resolve(checkpoint);
    return this.#inTurn(() =>
      this.#interruptibly(signal, async (stopped) => {
        // A change of settings has no bearing on it.
        this.#evaluation = null;
        const exact = await this.#pool.measure(model, penaltiesOf(point), stopped);
        return exact && { model, units: exact.units, point: { ...point, ...exact.cost } };
      }),
    );
  }

  /** Makes a run that has `settled` go on until its cost converges, or its settings change. */
  goOn(): void {
    this.#trainer.goOn();
    this.#interrupt();
  }

  /** Acts on the running model, and revives dead units where the change may allow them. */
  setPenalties(penalties: Partial<Penalties>): void {
    const { sparsity = "kl" } = this.#settings;
    // A dictionary's caller need not repeat λ, β and ρ, which do not bear on it.
    const all = (sparsity === "kl" ? penalties : { ...this.#settings, ...penalties }) as Penalties;
    checkSettings(all, slidersOf(sparsity));
    const own = penaltiesOf(all, sparsity);
    this.#trainer.setPenalties(own);
    this.#adopt(own);
  }

  setOptimizer(optimizer: Optimizer): void {
    checkSetting("optimizer", optimizer);
    this.#trainer.setOptimizer(optimizer);
    this.#adopt({ optimizer });
  }

  /**
   * Begins again at `theta`, or else at the seed's start. `history` is the curve that led there. Its counts go on, and penalties that differ from
   * those of its last step revive collapsed units, as they would have in that run.
   */
  restart(theta?: Float64Array, history: readonly HistoryPoint[] = []): void {
    this.#trainer.restart(theta, [...history]);
    this.#interrupt();
    this.#point = null;
  }

  /** Frees the memory and ends the workers. Calls under way give null, and later ones throw. */
  dispose(): void {
    if (!this.#liveTrainer) return;
    this.#interrupt();
    this.#pool.dispose();
    this.#liveTrainer.free();
    this.#liveTrainer = null;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  get #trainer(): Trainer {
    if (this.#liveTrainer) return this.#liveTrainer;
    throw new Error(DISPOSED);
  }

  /** Starts `work` at once if no other call is under way, and else after the last of them. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (!this.#liveTrainer) return Promise.reject(new Error(DISPOSED));
    const start = () => work().finally(() => this.#calls--);
    const result = this.#calls++ === 0 ? start() : this.#lastCall.then(start, start);
    this.#lastCall = result;
    return result;
  }

  #evaluate(signal?: AbortSignal): Promise<HistoryPoint | null> {
    return this.#interruptibly(signal, async (stopped) => {
      const point = await this.#pool.advance(stopped);
      this.#point = point ?? this.#point;
      return point;
    });
  }

  /** `work` is told when `signal`, or a change of the run, has stopped it. */
  async #interruptibly<T>(
    signal: AbortSignal | undefined,
    work: (stopped: AbortSignal) => Promise<T | null>,
  ): Promise<T | null> {
    if (signal?.aborted || !this.#liveTrainer) return null;
    const evaluation = new AbortController();
    this.#evaluation = evaluation;
    signal?.addEventListener("abort", () => this.#interrupt(evaluation), {
      signal: evaluation.signal,
    });
    try {
      return await work(evaluation.signal);
    } catch (error) {
      if (!this.#liveTrainer) return null;
      throw error;
    } finally {
      evaluation.abort();
    }
  }

  /** Only a real change interrupts: a caller may repeat its settings in every frame. */
  #adopt(changes: Partial<TrainingSettings>): void {
    const before = this.#settings;
    this.#settings = { ...before, ...changes };
    if (differ(before, this.#settings, "training")) this.#interrupt();
  }

  #interrupt(evaluation = this.#evaluation): void {
    if (!evaluation || evaluation.signal.aborted) return;
    evaluation.abort();
    this.#pool.interrupt();
  }
}

function checkBudget(evaluations: number): number {
  if (evaluations >= 0 && Math.floor(evaluations) === evaluations)
    return Math.min(evaluations, 2 ** 32 - 1);
  throw new Error(`maxEvaluations must be a whole number of at least 0, not ${evaluations}.`);
}
