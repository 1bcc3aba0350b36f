/** `sparse-autoencoder train` */

import { Command } from "commander";
import { checkMatrix, writeMatrix, writePng, writeRun } from "../lib/files/write.ts";
import { filtersPicture } from "../lib/filter-weights.ts";
import { savedRun } from "../lib/saved-run.ts";
import { fileInputs } from "./inputs.ts";
import { dropCopies } from "./memory.ts";
import { checkOutputs, writeOutput } from "./outputs.ts";
import { checkSaeFolder, writeSaeFolder } from "./sae-folder.ts";
import { addTrainFlags, type TrainFlags } from "./train-flags.ts";
import { type Outcome, type Plan, runTraining } from "./train-loop.ts";
import { planRun } from "./train-plan.ts";
import { report } from "./train-report.ts";

const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export function trainCommand(): Command {
  const command = new Command("train")
    .description("train on a preset's data, or on your own")
    .argument("[paths...]", "photographs, arrays, or folders of them");
  return addTrainFlags(command).action(train);
}

async function train(paths: string[], flags: TrainFlags): Promise<void> {
  const inputs = await fileInputs(paths);
  const wanted = [flags.out?.path, flags.filters, flags.saveData].filter(
    (path) => path !== undefined,
  );
  await checkOutputs(
    wanted,
    inputs.map(({ name }) => name),
  );
  if (flags.exportSae !== undefined) await checkSaeFolder(flags.exportSae, wanted);
  const plan = await planRun(inputs, flags);
  dropCopies(plan.dataset);
  if (flags.saveData) await checkMatrix(plan.dataset);
  const outcome = await runTraining(plan, { ...flags, signal: catchInterrupts() });

  await save(plan, outcome, flags);
  await report(plan, outcome, flags.json);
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
  const run = savedRun({ model, settings, history }, dataset, plan.elsewhere);
  if (flags.out) await writeOutput(flags.out.path, await writeRun(run, flags.out.format));
  if (flags.exportSae !== undefined) await writeSaeFolder(flags.exportSae, run);
  if (flags.filters) {
    const picture = filtersPicture(outcome, dataset);
    await writeOutput(flags.filters, await writePng(picture));
  }
  if (flags.saveData) await writeOutput(flags.saveData, await writeMatrix(dataset));
}
