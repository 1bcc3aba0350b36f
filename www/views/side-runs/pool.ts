/** Shares side runs out among background workers, which end with the last of them. */

import type { Settings } from "../../../lib/types.ts";
import { connect } from "../../../lib/worker/client.ts";
import type { DataRequest } from "../../shared/load-data.ts";
import type { Glimpse } from "./side-run.ts";
import type { SideRunApi } from "./worker.ts";

export interface Job {
  settings: Settings;
  mostEvaluations: number;
  onGlimpse(glimpse: Glimpse): void;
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
    connect<SideRunApi>(
      new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "side run" }),
    ),
  );
  const stopAll = () => {
    for (const worker of workers) worker.stop();
  };
  signal?.addEventListener("abort", stopAll);

  const work = async ({ call }: (typeof workers)[number]) => {
    await call.load(data);
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      await call.begin(job.settings, job.mostEvaluations);
      for (let glimpse = await call.next(); glimpse; glimpse = await call.next()) {
        job.onGlimpse(glimpse);
      }
    }
  };
  try {
    await Promise.all(workers.map(work));
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    stopAll();
  }
}
