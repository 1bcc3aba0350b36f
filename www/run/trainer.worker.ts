/** The worker that prepares one set of examples, trains on it and draws the filters. */

import { transfer } from "comlink";
import { initialTheta } from "../../lib/model.ts";
import { prepare } from "../../lib/prepare.ts";
import { reusePreparation, sameError } from "../../lib/reuse-preparation.ts";
import { drawTiles, filterWeights } from "../../lib/tiles.ts";
import { Training } from "../../lib/training.ts";
import type { Dataset, Settings, Shape } from "../../lib/types.ts";
import { serve } from "../../lib/worker/server.ts";
import type { Moment } from "../session.ts";
import { loadSource } from "../shared/load-data.ts";
import type { SourceHandle } from "../shared/source-handle.ts";
import { penaltiesOf, samePenalties } from "./comparisons.ts";
import type { AdvanceRequest, Batch, Frame, Opened, OpenRequest, Snapshot } from "./messages.ts";

/** A batch ends with the first step after this many milliseconds, so that it makes the next frame… */
const BATCH_TIME = 6;
/** …and after this many without one. The margin lets the model move while a slider is dragged. */
const LONGEST_BATCH_TIME = 16;
const SAMPLES = 36;

let training: Training;
let data: Opened["data"];
let applied: Settings;
/** The answer to a change goes out at once, unless the model has not moved since the last one. */
let stepped = false;
let interruption = new AbortController();

async function open(request: OpenRequest): Promise<Opened> {
  const opened = await openOnBestSource(request);
  return transfer(opened, buffersOf(opened.first));
}

async function openOnBestSource(request: OpenRequest): Promise<Opened> {
  const { source, otherSource, history } = request;
  const after = history?.at(-1);
  const fits = ({ first }: Opened) => !after || sameError(first.frame.moment.point, after);
  const opened = await openOn(source, request);
  if (!otherSource || fits(opened)) return opened;
  const other = await openOn(otherSource, request).catch(() => null);
  return other && fits(other) ? { ...other, usedOtherSource: true } : openOn(source, request);
}

async function openOn(handle: SourceHandle, request: OpenRequest): Promise<Opened> {
  const { settings, theta, history } = request;
  const source = await loadSource(handle);
  const reused = request.preparation && reusePreparation(request.preparation, source);
  const dataset = await prepare(source, settings, { preparation: reused });
  const { visible, count, preparation } = dataset;
  // Patches are always cut column by column; ready-made examples have an order of their own.
  const tile = (source.kind === "images" && request.tile) || dataset.tile;
  data = { kind: source.kind, settings, visible, count, tile, preparation };
  applied = settings;

  training?.dispose();
  training = await Training.create(dataset, settings, { theta, history });
  const { frame, ...first } = await compute(1);
  if (!frame) throw new Error("The cost of this model could not be computed.");
  const { build, workers } = training;
  const samples = drawSamples(dataset);
  return { data, usedOtherSource: false, samples, build, workers, first: { ...first, frame } };
}

async function advance({ settings, points, restart }: AdvanceRequest): Promise<Batch> {
  interruption = new AbortController();
  if (!samePenalties(settings, applied)) training.setPenalties(penaltiesOf(settings));
  if (settings.optimizer !== applied.optimizer) training.setOptimizer(settings.optimizer);
  applied = settings;
  if (restart) {
    const theta = restart.theta ?? (await initialTheta(shape(), settings.seed));
    training.restart(theta, restart.history);
  }
  const batch = await compute(points);
  return transfer(batch, buffersOf(batch));
}

async function compute(points: number): Promise<Batch> {
  const began = performance.now();
  const { signal } = interruption;
  const snapshots: Snapshot[] = [];
  let moment: Moment | null = null;
  while (snapshots.length < points && !training.stopReason && !signal.aborted) {
    const point = await training.advance(signal);
    if (point) {
      moment = { point, model: training.model, units: training.units };
      snapshots.push({ point, theta: new Float32Array(moment.model.theta), units: moment.units });
    }
    if (point?.event === "change" && stepped) break;
    const limit = point?.event === "step" ? BATCH_TIME : LONGEST_BATCH_TIME;
    if (performance.now() - began > limit) break;
  }
  if (moment) stepped = moment.point.event === "step";
  return {
    snapshots,
    frame: moment && drawFrame(moment),
    evaluations: training.evaluations,
    converged: training.stopReason !== null,
    seconds: (performance.now() - began) / 1000,
  };
}

/** Ends the batch in progress, even in the middle of a long evaluation. */
function interrupt(): void {
  interruption.abort();
}

function replay({ point, theta, units }: Snapshot): Frame {
  const frame = drawFrame({ point, units, model: { ...shape(), theta: new Float64Array(theta) } });
  return transfer(frame, buffersOf({ frame, snapshots: [] }));
}

function shape(): Shape {
  return { visible: data.visible, hidden: applied.hidden, decoder: applied.decoder };
}

function drawFrame(moment: Moment): Frame {
  const weights = filterWeights(moment.model, data.preparation);
  const options = { gap: 0, flat: moment.units.collapsed };
  return { moment, mosaic: drawTiles(weights, data.visible, data.tile, options) };
}

/** These are handed over instead of copied, which for a large model would hold up the page. */
function buffersOf({ frame, snapshots }: Pick<Batch, "frame" | "snapshots">): ArrayBuffer[] {
  const drawn = frame ? [frame.moment.model.theta, frame.mosaic.rgba] : [];
  const arrays = [...drawn, ...snapshots.map(({ theta }) => theta)];
  return arrays.map(({ buffer }) => buffer as ArrayBuffer);
}

function drawSamples({ values, visible, tile }: Dataset) {
  const shown = values.subarray(0, SAMPLES * visible);
  const low = shown.reduce((a, b) => Math.min(a, b));
  const high = shown.reduce((a, b) => Math.max(a, b));
  const zoom = Math.ceil(24 / tile.width);
  return drawTiles(shown, visible, tile, {
    columns: SAMPLES / 3,
    gap: 2,
    zoom,
    range: [low, high],
  });
}

const api = { open, advance, interrupt, replay };
export type TrainerApi = typeof api;
serve(api);
