/** The worker that prepares one set of examples, trains on it and draws the filters. */

import { transfer } from "comlink";
import { type Judge, judgeFor } from "../../lib/appearance.ts";
import { drawFilters } from "../../lib/filters.ts";
import { prepare, settingsFor } from "../../lib/prepare.ts";
import { presetSettings } from "../../lib/settings.ts";
import { drawTiles } from "../../lib/tiles.ts";
import { Training } from "../../lib/training.ts";
import type { Checkpoint, Settings, Source, Tile } from "../../lib/types.ts";
import { TABLES } from "../../lib/wasm/tables.ts";
import { type Engine, loadEngine } from "../../lib/wasm.ts";
import { serve } from "../../lib/worker/server.ts";
import { exampleTile, loadSource, resumeOn } from "../shared/load-data.ts";
import { subjectOf } from "../shared/subject.ts";
import { Measurer, spreadOver } from "./measurer.ts";
import type {
  AdvanceRequest,
  Batch,
  DrawnCheckpoint,
  Opened,
  OpenRequest,
  Usual,
} from "./messages.ts";

/** Milliseconds. Showing more batches than this gives would take the cores from training. */
const BATCH_TIME = 25;
/** The answer to a change ends with the first step after this many, so that it makes the next frame… */
const ANSWER_TIME = 6;
/** …and after this many without one. The margin lets the model move while a slider is dragged. */
const LONGEST_ANSWER_TIME = 16;
const SAMPLES = 36;

let engine: Engine;
let training: Training;
let data: Opened["data"];
let samples: Float32Array;
/** The page shows no tiles of the words or of the planted set, so none are drawn. */
let hasTiles: boolean;
let judge: Judge;
let measurer: Measurer;
/** The answer to a change goes out at once, unless the model has not moved since the last one. */
let stepped = false;
let interruption = new AbortController();

/** `onProgress` hears what share of a ZCA is done. */
async function open(request: OpenRequest, onProgress: (share: number) => void): Promise<Opened> {
  const [source, loaded] = await Promise.all([loadSource(request.source), loadEngine()]);
  engine = loaded;
  const { data: dataset, settings, theta, ...told } = await begin(request, source, onProgress);
  const { values, picked, ...described } = dataset;
  data = { ...described, kind: source.kind, settings };
  hasTiles = subjectOf(request) === "tiles";
  samples = spreadOver(dataset, SAMPLES).values;
  measurer = new Measurer(dataset, source, settings);
  training = await Training.create(dataset, settings, { theta, history: told.history });
  const usual = await usualFor(source, settings);
  judge = await judgeFor(dataset, source.kind);
  const first = await compute(1);
  const { build, workers } = training;
  const opened = { ...told, data, usual, samples: drawSamples(), build, workers, first };
  return transfer(opened, buffersOf(first));
}

async function begin(request: OpenRequest, source: Source, onProgress: (share: number) => void) {
  if ("settings" in request) {
    const { settings, theta } = request;
    const usual = request.usual ? await usualFor(source, settings) : settings;
    for (const name of request.usual ?? []) Object.assign(settings, { [name]: usual[name] });
    const data = await prepare(source, settings, { onProgress });
    return { data, settings, theta, isOwnData: null, isReordered: false, history: [] };
  }
  const run = engine.migrate(request.saved, request.version ?? TABLES.formatVersion);
  const { model, ...resumed } = await resumeOn(
    run,
    request.source,
    source,
    request.changes,
    onProgress,
  );
  return { ...resumed, theta: model.theta, history: run.history };
}

async function usualFor(source: Source, settings: Settings): Promise<Usual> {
  const preset = presetSettings(settings.preset);
  const asked = { ...settings, examples: preset.examples, optimizer: preset.optimizer };
  const { examples, optimizer } = await settingsFor(source, asked);
  return { examples, optimizer };
}

async function advance({ settings, points, restart, goOn }: AdvanceRequest): Promise<Batch> {
  interruption = new AbortController();
  training.setPenalties(settings);
  training.setOptimizer(settings.optimizer);
  if (restart) training.restart(restart.theta, restart.history);
  if (goOn) training.goOn();
  const batch = await compute(points);
  return transfer(batch, buffersOf(batch));
}

async function compute(points: number): Promise<Batch> {
  const began = performance.now();
  const { signal } = interruption;
  const checkpoints: Checkpoint[] = [];
  while (checkpoints.length < points && !training.stopReason && !signal.aborted) {
    const point = await training.advance(signal);
    if (point) checkpoints.push(training.checkpointAt(point));
    if (point?.event === "change" && stepped) break;
    const answerTime = point?.event === "step" ? ANSWER_TIME : LONGEST_ANSWER_TIME;
    const limit = checkpoints[0]?.point.event === "change" ? answerTime : BATCH_TIME;
    if (performance.now() - began > limit) break;
  }
  const last = checkpoints.at(-1);
  if (last) stepped = last.point.event === "step";
  return {
    checkpoints,
    latest: last ? draw(last) : null,
    evaluations: training.evaluations,
    converged: training.stopReason !== null,
    settled: training.stopReason === "settled",
    seconds: (performance.now() - began) / 1000,
  };
}

/** With the cost on all the examples. It gives null if it may be interrupted, and is. */
async function exact(checkpoint: Checkpoint, interruptible = false) {
  if (interruptible) interruption = new AbortController();
  const found = await training.measure(checkpoint, interruptible ? interruption.signal : undefined);
  return found && draw(found);
}

/** Ends the batch in progress, even in the middle of a long evaluation. */
function interrupt(): void {
  interruption.abort();
}

function draw(checkpoint: Checkpoint): DrawnCheckpoint {
  const weights = engine.filterWeights(checkpoint.model, data.preparation);
  const filters = drawFilters(hasTiles ? weights : new Float32Array(), checkpoint, data.tile, {
    gap: 0,
  });
  const drawn = { ...checkpoint, filters, appearance: judge(weights, checkpoint.units) };
  return transfer(drawn, [checkpoint.model.theta.buffer, filters.rgba.buffer]);
}

/** These are handed over instead of copied, which for a large model would hold up the page. */
function buffersOf({ checkpoints, latest }: Batch): Transferable[] {
  const weights = checkpoints.map(({ model }) => model.theta.buffer);
  return latest ? [...weights, latest.filters.rgba.buffer] : weights;
}

/** Draws the filters and the samples in this way from now on, and gives the samples. */
function setTile(tile: Tile) {
  data.tile = tile;
  return drawSamples();
}

function drawSamples() {
  const low = samples.reduce((a, b) => Math.min(a, b));
  const high = samples.reduce((a, b) => Math.max(a, b));
  const layout = { columns: SAMPLES / 3, gap: 2, zoom: Math.ceil(24 / data.tile.width) };
  return drawTiles(samples, data.visible, exampleTile(data), { ...layout, range: [low, high] });
}

const api = {
  ...{ open, advance, exact, interrupt, draw, setTile },
  measures: (...job: Parameters<Measurer["measure"]>) => measurer.measure(...job),
  stopMeasuring: () => measurer.stop(),
};
export type TrainerApi = typeof api;
serve(api);
