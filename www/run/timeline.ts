/** The past of a run, in bounded memory: the points of its curve, and θ at as many as fit. */

import { sameError } from "../../lib/reuse-preparation.ts";
import type { HistoryPoint } from "../../lib/types.ts";
import { samePenalties } from "./comparisons.ts";
import type { Snapshot } from "./messages.ts";

export const MOST_POINTS = 10_000;
export const SNAPSHOT_BYTES = 64 * 2 ** 20;
const MOST_SNAPSHOTS = 2_500;
const FEWEST_SNAPSHOTS = 3;

export class Timeline {
  points: HistoryPoint[];
  readonly snapshots: Snapshot[];

  constructor(points: readonly HistoryPoint[] = [], snapshots: Snapshot[] = []) {
    this.points = [...points];
    this.snapshots = snapshots;
  }

  add(snapshot: Snapshot): void {
    this.addPoint(snapshot.point);
    while (this.points.length > MOST_POINTS) this.points = halve(this.points);

    this.snapshots.push(snapshot);
    const fitting = Math.floor(SNAPSHOT_BYTES / snapshot.theta.byteLength);
    const most = Math.max(FEWEST_SNAPSHOTS, Math.min(MOST_SNAPSHOTS, fitting));
    if (this.snapshots.length > most) this.snapshots.splice(mostCrowded(this.snapshots), 1);
  }

  /** A copy that ends at `point`, for a run that goes on from there. */
  until(point: HistoryPoint): Timeline {
    const earlier = ({ evaluations }: HistoryPoint) => evaluations < point.evaluations;
    const snapshots = this.snapshots.filter((snapshot) => earlier(snapshot.point));
    return new Timeline([...this.points.filter(earlier), point], snapshots);
  }

  /** A run that is taken up again starts by evaluating its last point once more. */
  private addPoint(point: HistoryPoint): void {
    const last = this.points.at(-1);
    if (!last || point.event !== "start") this.points.push(point);
    else if (!samePenalties(point, last) || !sameError(point, last)) {
      this.points.push({ ...point, event: "change" });
    }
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

/** The inner snapshot whose loss leaves the smallest gap. */
function mostCrowded(snapshots: Snapshot[]): number {
  const at = (index: number) => snapshots[index]?.point.iteration ?? 0;
  let best = 1;
  for (let index = 2; index < snapshots.length - 1; index++) {
    if (at(index + 1) - at(index - 1) <= at(best + 1) - at(best - 1)) best = index;
  }
  return best;
}
