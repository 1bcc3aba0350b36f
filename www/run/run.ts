/** One run as the page knows it. It outlives its worker, so it can be saved or taken up again. */

import { hasOwnFiles, savedRun } from "../../lib/saved-run.ts";
import { differ, penaltiesOf } from "../../lib/settings.ts";
import type { Checkpoint, HistoryPoint, SavedRun, Settings, Tile } from "../../lib/types.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";
import type { Batch, DrawnCheckpoint, Opened, OpenRequest, TrainingData } from "./messages.ts";
import { Timeline } from "./timeline.ts";

/** Where a run came from, as far as the page must remember. */
export interface Origin {
  /** From a model file. */
  opened?: boolean;
  /** The id of the waiting model that it shows. */
  waiting?: string;
  /** From the browser's storage. */
  stored?: { id: string; revision: string };
  /** What it goes on from, if that was trained on other data. */
  elsewhere?: SavedRun;
  /** Time spent on it before. */
  seconds?: number;
  converged?: boolean;
  settled?: boolean;
}

export type RunRequest = OpenRequest & { origin?: Origin; paused?: boolean };

/** What runs on the same examples and worker share. */
export interface Setup extends Omit<Opened, "data" | "history" | "first"> {
  data: TrainingData;
  /** Whether the preparation came with a saved model, instead of being fitted to these examples. */
  inherited: boolean;
}

export class Run {
  latest: DrawnCheckpoint;
  evaluations = 0;
  converged = false;
  /** Whether it ended short of its minimum, since more work would hardly show. */
  settled = false;
  /** As the user left it, which outlasts its time as the current run. */
  paused = false;
  /** Time spent computing; waiting for the next frame is left out. */
  seconds: number;
  readonly #timed = { steps: 0, seconds: 0 };

  private constructor(
    public setup: Setup,
    readonly timeline: Timeline,
    readonly origin: Origin,
    /** Those of `latest`. */
    public settings: Settings,
    first: Batch,
  ) {
    if (!first.latest) throw new Error("The cost of this model could not be computed.");
    this.latest = first.latest;
    this.seconds = origin.seconds ?? 0;
    const { converged = first.converged, settled } = origin;
    this.add({ ...first, converged, settled }, settings);
  }

  static from(request: RunRequest, { data, history, first, ...rest }: Opened): Run {
    const saved = "saved" in request ? request.saved : undefined;
    const setup = { ...rest, data: { ...data, source: request.source }, inherited: !!saved };
    const origin = { ...request.origin, elsewhere: rest.isOwnData === false ? saved : undefined };
    return new Run(setup, new Timeline(history), origin, data.settings, first);
  }

  /** Whether a run from `theta`, or from the random start, would have these very examples. */
  canRestartWith(source: SourceHandle, settings: Settings, theta?: Float64Array): boolean {
    const { data, inherited } = this.setup;
    const isBundled = source.origin === "preset" && data.source.origin === "preset";
    // With an inherited preparation, a fresh run would not be the one that its link gives.
    if (inherited && !theta) return false;
    return (
      (isBundled || source === data.source) && !differ(settings, data.settings, "model", "data")
    );
  }

  /** Another run on the same examples: from a point of this one, or with no past. */
  successor(from: HistoryPoint | undefined, settings: Settings, first: Batch): Run {
    const timeline = from ? this.timeline.until(from) : new Timeline();
    const { opened, waiting, elsewhere } = this.origin;
    const origin = from ? { opened, waiting, elsewhere, seconds: this.seconds } : {};
    return new Run(this.setup, timeline, origin, settings, first);
  }

  /** `settings` are those that the batch was computed with. */
  add(batch: Batch, settings: Settings): void {
    for (const checkpoint of batch.checkpoints) this.timeline.add(checkpoint, settings.optimizer);
    if (batch.latest) this.latest = batch.latest;
    if (batch.latest || batch.converged) this.settings = settings;
    this.evaluations = batch.evaluations;
    this.converged = batch.converged;
    this.settled = batch.converged && !!batch.settled;
    this.seconds += batch.seconds;
    this.#timed.seconds += batch.seconds;
    this.#timed.steps += stepsIn(batch);
  }

  /** `exact` takes the place of the latest checkpoint, which was an estimate. */
  correct(exact: DrawnCheckpoint): void {
    this.timeline.correct(exact);
    this.latest = exact;
  }

  get iterationsPerSecond(): number | null {
    return this.#timed.steps > 0 ? this.#timed.steps / this.#timed.seconds : null;
  }

  settingsAt(point: HistoryPoint): Settings {
    if (point === this.latest.point) return this.settings;
    return { ...this.settings, ...penaltiesOf(point), optimizer: this.timeline.optimizerAt(point) };
  }

  upTo(checkpoint: Checkpoint): Pick<SavedRun, "model" | "settings" | "history"> {
    const { model, point } = checkpoint;
    const timeline = checkpoint === this.latest ? this.timeline : this.timeline.until(point);
    return { model, settings: this.settingsAt(point), history: [...timeline.points] };
  }

  /** The run up to `checkpoint`, as a model file or the browser saves it. */
  saved(checkpoint: Checkpoint = this.latest): SavedRun {
    return savedRun(this.upTo(checkpoint), this.setup.data, this.origin.elsewhere);
  }
}

/** A training matrix is drawn as its model's examples were, and stands in for their files. */
export function transposedData(data: TrainingData, source: UserSource): TrainingData {
  const { width, height, channels, order } = data.tile;
  const tile: Tile = {
    width: height,
    height: width,
    channels,
    order: order === "rows" ? "columns" : "rows",
  };
  const read = source.packed.provenance;
  return { ...data, source, tile, provenance: hasOwnFiles(data, read) ? read : data.provenance };
}

export function stepsIn({ checkpoints }: Batch): number {
  return checkpoints.filter(({ point }) => point.event === "step").length;
}
