/** A worker for one job, so that the checker holds no memory between files. */

import { connect, type WorkerClient } from "../../../lib/worker/client.ts";
import type { CheckerApi } from "./worker.ts";

export async function withChecker<T>(
  job: (checker: WorkerClient<CheckerApi>["call"]) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const client = connect<CheckerApi>(worker);
  signal?.addEventListener("abort", () => client.stop());
  try {
    return await job(client.call);
  } finally {
    client.stop();
  }
}
