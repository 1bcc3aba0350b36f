/** A background worker that prepares the examples once, and then does one side run after another. */

import type { Dataset, Settings } from "../../../lib/types.ts";
import { serve } from "../../../lib/worker/server.ts";
import { type DataRequest, loadDataset } from "../../shared/load-data.ts";
import { type Glimpse, sideRun } from "./side-run.ts";

let dataset: Dataset;
let run: AsyncGenerator<Glimpse>;

const api = {
  async load(request: DataRequest): Promise<void> {
    dataset = await loadDataset(request);
  },
  begin(settings: Settings, mostEvaluations: number): void {
    run = sideRun(dataset, settings, mostEvaluations);
  },
  /** Undefined once the run is over. */
  async next(): Promise<Glimpse | undefined> {
    return (await run.next()).value;
  },
};

export type SideRunApi = typeof api;

serve(api);
