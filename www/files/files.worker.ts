/** The worker that reads and writes files. Each job gets a new one, which returns all its memory. */

import {
  decodeInBrowser,
  historyCsv,
  readFiles,
  runFromTheta,
  writeMatrix,
  writePng,
  writeRun,
} from "../../lib/files/index.ts";
import type { ModelFormat, ReadOptions } from "../../lib/files/types.ts";
import { filtersPicture } from "../../lib/tiles.ts";
import type { HistoryPoint, SavedRun } from "../../lib/types.ts";
import { serve } from "../../lib/worker/server.ts";
import type { Moment, TrainingData } from "../session.ts";
import { inputOf } from "../shared/file-input.ts";
import { loadDataset, packSource } from "../shared/load-data.ts";
import { randomId } from "../shared/random-id.ts";
import type { UserSource } from "../shared/source-handle.ts";
import { thumbnailsOf } from "./thumbnails.ts";

async function read(
  files: File[],
  options: Pick<ReadOptions, "choices" | "patch" | "visible">,
  onProgress: ReadOptions["onProgress"],
) {
  const { data, run, theta, notes } = await readFiles(files.map(inputOf), {
    ...options,
    onProgress,
    decodeImage: decodeInBrowser,
  });
  const source: UserSource | null = data && {
    origin: "user",
    id: randomId(),
    name: files.length === 1 ? files[0].name : `${files[0].name} and ${files.length - 1} more`,
    packed: packSource(data.source),
    reading: {
      description: data.description,
      decisions: data.decisions,
      choices: options.choices ?? {},
      notes,
      thumbnails: thumbnailsOf(data.source),
      files,
    },
  };
  return { source, run, theta, notes };
}

async function model(run: SavedRun, format: ModelFormat): Promise<Blob> {
  return new Blob([await writeRun(run, format)]);
}

async function filters({ model, units }: Moment, data: TrainingData): Promise<Blob> {
  return new Blob([await writePng(filtersPicture(model, units, data))], { type: "image/png" });
}

function history(points: HistoryPoint[]): Blob {
  return new Blob([historyCsv(points)], { type: "text/csv" });
}

async function matrix(data: TrainingData): Promise<Blob> {
  return new Blob([await writeMatrix(await loadDataset(data))]);
}

const api = { read, runFromTheta, model, filters, history, matrix };
export type FilesApi = typeof api;
serve(api);
