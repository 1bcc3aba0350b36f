/** Keeps the measures of the shown model up to date, without getting in the way of training. */

import { differ, penaltiesOf } from "../../lib/settings.ts";
import type { Checkpoint, Model } from "../../lib/types.ts";
import type { ShownMeasures } from "./messages.ts";
import type { Trainer } from "./training-loop.ts";

/** During training it rests this many times as long as it has worked, which leaves training 95%. */
const REST_PER_WORK = 19;
/** Milliseconds. Faster numbers could not be read, and a run's first frames are left alone. */
const SHORTEST_REST = 300;

/** What is on show. It reads this before each job, so the latest wins and none is queued. */
export interface Subject {
  checkpoint: Checkpoint;
  /** At rest the measures become exact. None is taken while waiting, as for the answer to a slider. */
  activity: "resting" | "training" | "waiting";
}

export class MeasuresLoop {
  #subject: Subject | null = null;
  #latest: { of: Checkpoint; measures: ShownMeasures } | null = null;
  /** So that the way back from a replay costs no second pass. */
  readonly #exact = new WeakMap<Model, ShownMeasures>();
  #job: { model: Model; exact: boolean } | null = null;
  #restsUntil = performance.now() + SHORTEST_REST;
  /** When a slider last moved. Once it is still, a long rest is cut short. */
  #movedAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly trainer: Trainer,
    private readonly listener: { measured(): void; failed(error: unknown): void },
  ) {}

  /** Those of an earlier model count as an estimate. */
  get measures(): ShownMeasures | null {
    if (!this.#latest || !this.#subject) return null;
    const [{ of, measures }, { checkpoint }] = [this.#latest, this.#subject];
    const own = this.#exact.get(checkpoint.model) ?? (of.model === checkpoint.model && measures);
    if (own) return own;
    return { ...measures, estimate: true, outdated: hasMoved(of, checkpoint) };
  }

  /** The measures of another run say nothing of this one. */
  forget(): void {
    this.#latest = null;
    this.#stop();
    this.#restsUntil = performance.now() + SHORTEST_REST;
  }

  follow(subject: Subject): void {
    const before = this.#subject?.checkpoint;
    if (before && hasMoved(before, subject.checkpoint)) this.#movedAt = performance.now();
    this.#subject = subject;
    const [job, { checkpoint, activity }] = [this.#job, subject];
    const isStillWanted =
      activity === "resting"
        ? job?.model === checkpoint.model
        : activity === "training" && !job?.exact;
    if (!isStillWanted) this.#stop();
    if (!this.#job) void this.#work(subject);
  }

  #stop(): void {
    // Should the worker be dead, the job in flight reports it.
    if (this.#job) this.trainer.call.stopMeasuring().catch(() => {});
    this.#job = null;
  }

  async #work({ checkpoint, activity }: Subject): Promise<void> {
    const { model, units } = checkpoint;
    const [exact, began] = [activity === "resting", performance.now()];
    const isDue = exact
      ? this.measures?.estimate !== false
      : activity === "training" &&
        began >= Math.min(this.#restsUntil, this.#movedAt + SHORTEST_REST);
    if (!isDue) return;
    const job = { model, exact };
    [this.#job, this.#movedAt] = [job, Number.POSITIVE_INFINITY];
    try {
      const measures = await this.trainer.call.measures({ model, units }, exact);
      const now = performance.now();
      this.#restsUntil = now + Math.max(SHORTEST_REST, exact ? 0 : REST_PER_WORK * (now - began));
      if (this.#job !== job || !measures) return;
      [this.#job, this.#latest] = [null, { of: checkpoint, measures }];
      if (exact) this.#exact.set(model, measures);
      this.listener.measured();
    } catch (error) {
      if (this.#job === job) this.listener.failed(error);
    }
  }
}

function hasMoved(before: Checkpoint, after: Checkpoint): boolean {
  return differ(penaltiesOf(before.point), penaltiesOf(after.point), "training");
}
