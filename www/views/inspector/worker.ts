/** The views' worker. It prepares its own copy of the examples, for queries and for side runs. */

import { judgeFor } from "../../../lib/appearance.ts";
import type { Checkpoint, Settings } from "../../../lib/types.ts";
import { loadEngine } from "../../../lib/wasm.ts";
import { serve } from "../../../lib/worker/server.ts";
import { type DataRequest, loadDataset, loadSource } from "../../shared/load-data.ts";
import { subjectOf } from "../../shared/subject.ts";
import { type OnProgress, sideRun } from "../side-runs/side-run.ts";
import { InspectedData, type QueryContext } from "./inspected-data.ts";
import { type Queries, queries } from "./queries.ts";

let request: DataRequest;
let loaded: Promise<InspectedData> | null = null;
let checkpoint: Checkpoint;
let outdated = new AbortController();

function load(): Promise<InspectedData> {
  loaded ??= loadSource(request.source)
    .then(async (source) => {
      const dataset = await loadDataset(request, source);
      return new InspectedData(source, request.settings, dataset, subjectOf(request));
    })
    .catch((error) => {
      loaded = null;
      throw error;
    });
  return loaded;
}

const api = {
  /** Called once, first. The examples are prepared when they are needed, again after a failure. */
  setData(data: DataRequest): void {
    request = data;
  },

  /** `news` is null while the checkpoint is that of the last query. */
  async ask(news: Checkpoint | null, name: keyof Queries, input: unknown[]): Promise<unknown> {
    if (news) {
      outdated.abort();
      [checkpoint, outdated] = [news, new AbortController()];
    }
    // Spread before the wait, during which a later query may bring another checkpoint.
    const present = { ...checkpoint, outdated: outdated.signal };
    const context = { ...present, data: await load(), engine: await loadEngine() };
    return (queries[name] as (context: QueryContext, ...input: unknown[]) => unknown)(
      context,
      ...input,
    );
  },

  async train(settings: Settings, maxEvaluations: number, onProgress: OnProgress): Promise<void> {
    const { dataset, source } = await load();
    await sideRun(
      dataset,
      await judgeFor(dataset, source.kind),
      settings,
      maxEvaluations,
      onProgress,
    );
  },
};

export type InspectorApi = typeof api;
serve(api);
