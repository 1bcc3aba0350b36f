/** Shares side runs out among background workers, which end with the last of them. */

import { proxy } from "comlink";
import type { Settings } from "../../../lib/types.ts";
import type { DataRequest } from "../../shared/load-data.ts";
import { startInspector } from "../inspector/client.ts";
import type { OnProgress } from "./side-run.ts";

export interface Job {
  settings: Settings;
  maxEvaluations: number;
  onProgress: OnProgress;
}

/** Rejects if a worker fails. `signal` ends the workers at once, and then it resolves. */
export async function trainAside(
  data: DataRequest,
  jobs: readonly Job[],
  workerCount: number,
  signal?: AbortSignal,
): Promise<void> {
  const waiting = [...jobs];
  const workers = Array.from({ length: workerCount }, () =>
    startInspector(data, "side run", signal),
  );
  const work = async ({ call }: (typeof workers)[number]) => {
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      const { settings, maxEvaluations, onProgress } = job;
      const report: OnProgress = (progress) => void (signal?.aborted || onProgress(progress));
      await call.train(settings, maxEvaluations, proxy(report));
    }
  };
  try {
    await Promise.all(workers.map(work));
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    for (const worker of workers) worker.stop();
  }
}
