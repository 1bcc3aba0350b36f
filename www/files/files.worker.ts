/** The worker that reads, checks and writes files. */

import { checkWorkspace, testProblem } from "../../lib/check.ts";
import { decodeInBrowser } from "../../lib/files/browser-decoder.ts";
import { loadFiles } from "../../lib/files/load.ts";
import { readOrCheck, runFromTheta } from "../../lib/files/read.ts";
import type { Choices, FileInput, ReadOptions } from "../../lib/files/types.ts";
import { writeMatrix, writePng, writeRun, writeSaeZip } from "../../lib/files/write.ts";
import { filtersPicture } from "../../lib/filter-weights.ts";
import { formatNames } from "../../lib/format.ts";
import { hasOwnFiles } from "../../lib/saved-run.ts";
import type { Checkpoint, SavedRun } from "../../lib/types.ts";
import { serve } from "../../lib/worker/server.ts";
import type { TrainingData } from "../run/messages.ts";
import { loadDataset, packSource } from "../shared/load-data.ts";
import { randomId } from "../shared/random-id.ts";
import type { UserSource } from "../shared/source-handle.ts";
import { chooseSource, isOwnData } from "./choose-source.ts";
import { thumbnailsOf } from "./thumbnails.ts";

/** Only workers have it, and the types here are a page's. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

function inputOf(file: File): FileInput {
  const { name, size } = file;
  const read = (buffer: Uint8Array, position: number) => {
    const piece = file.slice(position, position + buffer.length);
    buffer.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)));
    return piece.size;
  };
  return { name, size, read, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
}

/** With `check`, a learner's workspace is checked instead of opened. `say` hears of the progress. */
async function read(
  files: File[],
  { check, ...options }: Pick<ReadOptions, "choices" | "patch" | "run"> & { check?: boolean },
  say: (text: string) => void,
) {
  const onProgress = (done: number, total: number, name: string) =>
    say(`Reading ${name}${total > 1 ? ` (${done + 1} of ${total})` : ""}…`);
  const reading = await readOrCheck(
    files.map(inputOf),
    { ...options, onProgress, decodeImage: decodeInBrowser },
    check ? (name) => say(`Reading and checking ${name}…`) : undefined,
  );
  if ("checked" in reading) return reading;
  const { data, run, theta, modelFile, notes } = reading;
  // What a model has settled must hold when these files are read again without it.
  const provenance = data?.source.provenance;
  const isSettled = !run && hasOwnFiles(options.run, provenance);
  const choices = isSettled ? provenance?.choices : options.choices;
  const source: UserSource | null = data && {
    origin: "user",
    id: randomId(),
    name: formatNames(data.files, 1),
    packed: packSource(data.source),
    reading: {
      names: data.files,
      description: data.description,
      decisions: data.decisions,
      choices: choices ?? {},
      notes,
      thumbnails: thumbnailsOf(data.source),
      files: [],
    },
  };
  return { source, run, theta, modelFile, notes };
}

/** Ready-made examples in the other pixel order. Their values stay as they are, and unread. */
async function transpose({ packed, reading, ...rest }: UserSource, choices: Choices) {
  if (packed.kind !== "examples") throw new Error("Images change with their pixel order.");
  const source = { ...packed, values: new Float32Array() };
  const turned = (await loadFiles()).transpose({ ...reading, source, files: [] });
  const { description, decisions } = turned;
  const { tile, provenance } = turned.source as typeof source;
  return {
    ...rest,
    id: randomId(),
    packed: { ...packed, tile, provenance },
    reading: { ...reading, description, decisions, choices },
  };
}

async function filters(checkpoint: Checkpoint, data: TrainingData): Promise<Blob> {
  await loadFiles();
  return new Blob([await writePng(filtersPicture(checkpoint, data))], { type: "image/png" });
}

async function sae(run: SavedRun) {
  const { bytes, note } = await writeSaeZip(run);
  return { zip: new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "application/zip" }), note };
}

const api = {
  read,
  transpose,
  runFromTheta,
  chooseSource,
  isOwnData,
  check: (file: File) => checkWorkspace(inputOf(file)),
  testProblem,
  model: async (...run: Parameters<typeof writeRun>) => new Blob([await writeRun(...run)]),
  sae,
  filters,
  matrix: async (data: TrainingData) => new Blob([await writeMatrix(await loadDataset(data))]),
};
export type FilesApi = typeof api;
serve(api);
