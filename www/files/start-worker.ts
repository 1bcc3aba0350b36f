import { connect, type WorkerClient } from "../../lib/worker/client.ts";
import type { FilesApi } from "./files.worker.ts";

/** The caller stops it when its job is done. */
export function startFilesWorker(): WorkerClient<FilesApi> {
  const worker = new Worker(new URL("./files.worker.ts", import.meta.url), { type: "module" });
  return connect<FilesApi>(worker);
}
