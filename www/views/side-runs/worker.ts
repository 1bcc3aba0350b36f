/** A background worker that prepares the examples once, and then does one side run after another. */

import { prepare } from "../../../lib/prepare.ts";
import type { Dataset, Preparation, Settings } from "../../../lib/types.ts";
import { serve } from "../../../lib/worker/server.ts";
import { loadSource } from "../../shared/load-data.ts";
import type { SourceHandle } from "../../shared/source-handle.ts";
import { type Glimpse, sideRun } from "./side-run.ts";

export interface Material {
  source: SourceHandle;
  settings: Settings;
  preparation?: Preparation;
}

let dataset: Dataset;
let run: AsyncGenerator<Glimpse>;

const api = {
  async load({ source, settings, preparation }: Material): Promise<void> {
    dataset = await prepare(await loadSource(source), settings, { preparation });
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
