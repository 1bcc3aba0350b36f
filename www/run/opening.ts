/** Opening a run in a worker of its own, so that a refusal leaves the current run untouched. */

import { connect } from "../../lib/worker/client.ts";
import { type Plan, Run } from "./run.ts";
import { Timeline } from "./timeline.ts";
import type { TrainerApi } from "./trainer.worker.ts";
import type { Trainer } from "./training-loop.ts";

export function startTrainer(): Trainer {
  const worker = new Worker(new URL("./trainer.worker.ts", import.meta.url), { type: "module" });
  return connect<TrainerApi>(worker);
}

export async function openRun(trainer: Trainer, plan: Plan): Promise<Run> {
  const { opened, stored, seconds, converged, paused: _, ...request } = plan;
  const answer = await trainer.call.open(request);
  const { data, usedOtherSource, first, ...rest } = answer;
  const source = (usedOtherSource && plan.otherSource) || plan.source;
  const setup = { ...rest, data: { ...data, source }, inherited: plan.preparation !== undefined };
  const origin = { opened, stored, seconds };
  const run = new Run(setup, new Timeline(plan.history), plan.settings, first.frame, origin);
  run.add({ ...first, converged: converged ?? first.converged }, plan.settings);
  return run;
}
