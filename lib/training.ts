/** One training run, driven an evaluation or an iteration at a time. */

import { type Terms, withTotal } from "./model.ts";
import { bestTeamSize, Team } from "./parallel/team.ts";
import type {
  Examples,
  HistoryPoint,
  Model,
  Optimizer,
  Penalties,
  Settings,
  Shape,
  StopReason,
  Units,
} from "./types.ts";
import { checkExamples, checkModel, checkPenalties, checkShape } from "./validate.ts";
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

export class Training {
  readonly build: Build;
  readonly #shape: Shape;
  readonly #trainer: Trainer;
  readonly #team: Team;
  #penalties: Penalties;
  #point: HistoryPoint | null = null;
  /** Aborts the evaluation under way, if there is one. */
  #evaluation: AbortController | null = null;
  #disposed = false;

  private constructor(
    build: Build,
    shape: Shape,
    penalties: Penalties,
    trainer: Trainer,
    team: Team,
  ) {
    this.build = build;
    this.#shape = shape;
    this.#penalties = penalties;
    this.#trainer = trainer;
    this.#team = team;
  }

  static async create(
    examples: Examples,
    settings: TrainingSettings,
    { theta, history, workers }: TrainingOptions = {},
  ): Promise<Training> {
    const { lambda, beta, rho, hidden, decoder, optimizer, seed } = settings;
    const shape = { visible: examples.visible, hidden, decoder };
    const penalties = { lambda, beta, rho };
    if (theta) checkModel({ ...shape, theta });
    else checkShape(shape);
    checkExamples(examples, shape);
    checkPenalties(penalties);
    const size = Math.min(workers ?? bestTeamSize(shape, examples.count), examples.count);
    if (!(Number.isInteger(size) && size >= 1)) throw new Error(`There cannot be ${size} workers.`);

    const engine = await loadEngine();
    const trainer = new engine.Trainer(shape, penalties, optimizer, seed, examples.values);
    const team = await Team.start(engine, shape, examples, size).catch((error) => {
      trainer.free();
      throw error;
    });
    const training = new Training(engine.build, shape, penalties, trainer, team);
    if (theta) training.restart(theta, history);
    return training;
  }

  /** The best model so far. Its θ is a copy. */
  get model(): Model {
    return { ...this.#shape, theta: this.#trainer.theta() };
  }

  /** Before θ has been evaluated, every ρ̂ is 0 and no unit counts as collapsed. */
  get units(): Units {
    return {
      rhoHat: this.#trainer.rhoHat() ?? new Float64Array(this.#shape.hidden),
      collapsed: this.#trainer.collapsed() ?? Array(this.#shape.hidden).fill(false),
    };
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
    const reason = this.#trainer.stopReason();
    return reason === "not-finite" ? null : (reason ?? null);
  }

  get workers(): number {
    return this.#team.size;
  }

  /**
   * One evaluation of cost and gradient. It gives null if that led to no new point, or if `signal`
   * or a change of the run interrupted it.
   */
  async advance(signal?: AbortSignal): Promise<HistoryPoint | null> {
    this.#interrupt();
    const theta = signal?.aborted ? undefined : this.#trainer.ask();
    if (this.#trainer.stopReason() === "not-finite") {
      throw new Error("The cost overflows, because the data or the weights are too large.");
    }
    if (!theta) return null;

    const evaluation = new AbortController();
    this.#evaluation = evaluation;
    signal?.addEventListener("abort", () => this.#interrupt(), { signal: evaluation.signal });
    try {
      const activities = await this.#team.run("encode", theta);
      if (!activities || evaluation.signal.aborted) return null;
      const sums = await this.#team.run("backpropagate", this.#trainer.gather(activities));
      if (!sums || evaluation.signal.aborted) return null;
      return this.#record(this.#trainer.tell(sums));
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

  /** Acts on the running model, and revives collapsed units where the change may allow them. */
  setPenalties({ lambda, beta, rho }: Penalties): void {
    const penalties = { lambda, beta, rho };
    checkPenalties(penalties);
    this.#interrupt();
    this.#trainer.setPenalties(penalties);
    this.#penalties = penalties;
  }

  setOptimizer(optimizer: Optimizer): void {
    this.#interrupt();
    this.#trainer.setMethod(optimizer);
  }

  /**
   * `history` is the curve that led to `theta`. Its counts go on, and penalties that differ from
   * those of its last step revive collapsed units, as they would have in that run.
   */
  restart(theta: Float64Array, history: readonly HistoryPoint[] = []): void {
    checkModel({ ...this.#shape, theta });
    this.#interrupt();
    const { iteration = 0, evaluations = 0 } = history.at(-1) ?? {};
    const lastStep = history.findLast(({ event }) => event !== "change");
    this.#trainer.setPenalties(lastStep ?? this.#penalties);
    this.#trainer.restart(theta, iteration, evaluations);
    this.#trainer.setPenalties(this.#penalties);
    this.#point = null;
  }

  /** Frees the memory and ends the workers. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#interrupt();
    this.#team.dispose();
    this.#trainer.free();
  }

  #interrupt(): void {
    if (!this.#evaluation || this.#evaluation.signal.aborted) return;
    this.#evaluation.abort();
    this.#team.interrupt();
  }

  #record(told?: { event: HistoryPoint["event"]; cost: Terms }): HistoryPoint | null {
    if (!told) return null;
    const { iteration, evaluations } = this;
    this.#point = {
      iteration,
      evaluations,
      event: told.event,
      ...withTotal(told.cost),
      ...this.#penalties,
    };
    return this.#point;
  }
}
