/** `sparse-autoencoder train` */

import { Command } from "commander";
import { describeRemedy, diagnose } from "../lib/diagnosis.ts";
import { checkMatrix, writeMatrix, writePng, writeRun } from "../lib/files/write.ts";
import { filtersPicture } from "../lib/filters.ts";
import { formatCountOf } from "../lib/format.ts";
import { savedRun } from "../lib/saved-run.ts";
import { fileInputs } from "./inputs.ts";
import { checkOutputs, writeOutput } from "./outputs.ts";
import { note } from "./terminal.ts";
import { addTrainFlags, type TrainFlags } from "./train-flags.ts";
import { type Outcome, type Plan, runTraining } from "./train-loop.ts";
import { planRun } from "./train-plan.ts";

const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

const STOP_WORDS: Record<Outcome["stop"], string> = {
  "flat-gradient": "Converged",
  "no-progress": "Converged",
  "precision-limit": "Converged",
  settled: "Settled",
  "max-evaluations": "Stopped at the limit",
  interrupted: "Interrupted",
};

export function trainCommand(): Command {
  const command = new Command("train")
    .description("train on a preset's data, or on your own")
    .argument("[paths...]", "photographs, arrays, or folders of them");
  return addTrainFlags(command).action(train);
}

async function train(paths: string[], flags: TrainFlags): Promise<void> {
  const inputs = await fileInputs(paths);
  const wanted = [flags.out?.path, flags.filters, flags.saveData];
  await checkOutputs(
    wanted.filter((path) => path !== undefined),
    inputs.map(({ name }) => name),
  );
  const plan = await planRun(inputs, flags);
  if (flags.saveData) await checkMatrix(plan.dataset);
  const outcome = await runTraining(plan, { ...flags, signal: catchInterrupts() });

  await save(plan, outcome, flags);
  report(plan, outcome, flags.json);
}

/**
 * From here on Ctrl-C or a closed terminal ends training but not the process, however often its
 * signal comes: npx repeats it.
 */
function catchInterrupts(): AbortSignal {
  const interruption = new AbortController();
  for (const [signal, code] of Object.entries(EXIT_CODES)) {
    process.on(signal, () => {
      process.exitCode = code;
      interruption.abort();
    });
  }
  return interruption.signal;
}

/** The model comes first: it is what a long run must not lose. */
async function save(plan: Plan, outcome: Outcome, flags: TrainFlags): Promise<void> {
  const { settings, dataset } = plan;
  const { model, history } = outcome;
  if (flags.out) {
    const run = savedRun({ model, settings, history }, dataset, plan.elsewhere);
    await writeOutput(flags.out.path, await writeRun(run, flags.out.format));
  }
  if (flags.filters) {
    const picture = filtersPicture(outcome, dataset);
    await writeOutput(flags.filters, await writePng(picture));
  }
  if (flags.saveData) await writeOutput(flags.saveData, await writeMatrix(dataset));
}

function report({ dataset, settings }: Plan, outcome: Outcome, json = false): void {
  const { point, iterations, evaluations, stop, build, workers } = outcome;
  const { visible, hidden } = outcome.model;
  const { total: cost, reconstruction, decay, sparsity } = point;
  const collapsed = outcome.units.collapsed.filter(Boolean).length;
  const effort = `${formatCountOf(iterations, "iteration")} and ${formatCountOf(evaluations, "evaluation")}`;
  note(`${STOP_WORDS[stop]}: cost ${cost.toFixed(6)} after ${effort}.`);
  if (stop === "settled") note("More work would gain little; --converge goes on to the minimum.");
  if (collapsed > 0) {
    const converged = stop !== "max-evaluations" && stop !== "interrupted";
    const { remedy } = diagnose({ ...outcome, settings, converged, appearance: "collapse" }) ?? {};
    note(
      `${collapsed} of ${hidden} units have collapsed${remedy ? `: ${describeRemedy(remedy)}` : "."}`,
    );
  }
  const result = {
    ...{ cost, reconstruction, decay, sparsity, iterations, evaluations, stop },
    ...{ visible, hidden, examples: dataset.count, collapsed, build, workers, settings },
  };
  console.log(json ? JSON.stringify(result) : cost);
}
