import { connect, type WorkerClient } from "../../lib/worker/client.ts";
import type { FilesApi } from "./files.worker.ts";

export type FilesWorker = WorkerClient<FilesApi>["call"];

/** Each job gets a new worker, which returns all its memory at the end, or when `signal` aborts. */
export async function withFilesWorker<Result>(
  job: (worker: FilesWorker) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const worker = new Worker(new URL("./files.worker.ts", import.meta.url), { type: "module" });
  const { call, stop } = connect<FilesApi>(worker, signal);
  return job(call).finally(stop);
}
