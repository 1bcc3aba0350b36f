/** The past of a run, in bounded memory: the points of its curve, and θ at as many as fit. */

import { appendPoint } from "../../lib/history.ts";
import type { Checkpoint, HistoryPoint, Optimizer, Shape } from "../../lib/types.ts";

export const MOST_POINTS = 10_000;
export const REPLAY_BYTES = 64 * 2 ** 20;
const MOST_CHECKPOINTS = 2_500;
const FEWEST_CHECKPOINTS = 3;

/** Training evaluates in f32, so little is lost with half the bytes. */
type Compact = Omit<Checkpoint, "model"> & {
  model: Shape & { theta: Float32Array };
  optimizer: Optimizer;
};

export class Timeline {
  points: HistoryPoint[];
  #kept: Compact[] = [];

  constructor(points: readonly HistoryPoint[] = []) {
    this.points = [...points];
  }

  /** The points at which θ is kept. */
  get replayable(): HistoryPoint[] {
    return this.#kept.map(({ point }) => point);
  }

  add({ model, units, point }: Checkpoint, optimizer: Optimizer): void {
    appendPoint(this.points, point);
    while (this.points.length > MOST_POINTS) this.points = halve(this.points);

    const theta = new Float32Array(model.theta);
    this.#kept.push({ model: { ...model, theta }, units, point, optimizer });
    const fitting = Math.floor(REPLAY_BYTES / theta.byteLength);
    const most = Math.max(FEWEST_CHECKPOINTS, Math.min(MOST_CHECKPOINTS, fitting));
    if (this.#kept.length > most) this.#kept.splice(mostCrowded(this.#kept), 1);
  }

  /** Gives the last point its exact cost. */
  correct({ units, point }: Checkpoint): void {
    this.points.splice(-1, 1, point);
    this.#kept.splice(-1, 1, { ...this.#kept[this.#kept.length - 1], units, point });
  }

  checkpointAt(at: HistoryPoint): Checkpoint {
    const { model, units, point } = this.#keptAt(at);
    return { model: { ...model, theta: new Float64Array(model.theta) }, units, point };
  }

  optimizerAt(at: HistoryPoint): Optimizer {
    return this.#keptAt(at).optimizer;
  }

  /** The checkpoint at `at` or, if that has made room for others, the last before it. */
  #keptAt(at: HistoryPoint): Compact {
    return this.#kept.findLast(({ point }) => point.evaluations <= at.evaluations) ?? this.#kept[0];
  }

  /** A copy that ends at `point`, for a run that goes on from there. */
  until(point: HistoryPoint): Timeline {
    const earlier = ({ evaluations }: HistoryPoint) => evaluations < point.evaluations;
    const copy = new Timeline([...this.points.filter(earlier), point]);
    copy.#kept = this.#kept.filter((checkpoint) => earlier(checkpoint.point));
    return copy;
  }
}

/** Drops every second point. A dropped change passes to the next, so that no jump looks like a step. */
function halve(points: HistoryPoint[]): HistoryPoint[] {
  const kept: HistoryPoint[] = [];
  let changed = false;
  for (const [index, point] of points.entries()) {
    const keep = index % 2 === 0 || index === points.length - 1;
    if (keep) kept.push(changed ? { ...point, event: "change" } : point);
    changed = !keep && point.event !== "step";
  }
  return kept;
}

/** The inner checkpoint whose loss leaves the smallest gap. */
function mostCrowded(kept: Compact[]): number {
  const at = (index: number) => kept[index]?.point.iteration ?? 0;
  let best = 1;
  for (let index = 2; index < kept.length - 1; index++) {
    if (at(index + 1) - at(index - 1) <= at(best + 1) - at(best - 1)) best = index;
  }
  return best;
}
