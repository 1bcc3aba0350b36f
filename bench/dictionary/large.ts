/** Vectors of a language model's size, through the command. */

import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { planted, writeMatrix } from "../../lib/index.ts";
import type { ExampleSource } from "../../lib/types.ts";
import { findPython } from "../../scripts/programs.ts";
import { installPrograms } from "../../scripts/system-packages.ts";
import type { Figure } from "../figures.ts";
import { buildPackage, COMMAND, measure } from "../measure.ts";

const MODEL = ["--sparsity", "topk", "--hidden", "2048", "--k", "32"];
const OUTPUTS = ["--json", "--out", "model.npz", "--export-sae", "export"];
const COUNTS = [25_000, 50_000, 100_000];
/** For comparing times: where a run ends by itself depends on its data. */
const BUDGET = ["--max-evaluations", "5"];

export async function large(folder: string): Promise<Figure[]> {
  await installPrograms(["NumPy with SciPy"]);
  await buildPackage();
  const python = findPython() as string;
  const train = async (...flags: string[]) => {
    const command = [...COMMAND, "train", "x.npy", ...MODEL, ...OUTPUTS, ...flags];
    const { usage, stdout } = await measure(python, folder, command);
    return { ...usage, result: JSON.parse(stdout) };
  };

  const seconds: number[] = [];
  for (const count of COUNTS) {
    const { source } = await planted(1, { visible: 768, directions: 4096, count });
    writeFileSync(join(folder, "x.npy"), await writeMatrix(source as ExampleSource));
    seconds.push((await train(...BUDGET)).ms / 1000);
  }
  const alone = (await train(...BUDGET, "--workers", "1")).ms / 1000;
  const { ms, cpuMs, silenceMs, megabytes, result } = await train();
  const cores = `of ${availableParallelism()}`;
  return [
    { name: "large by default: time", value: ms / 1000, unit: "s" },
    { name: "large by default: work", value: result.evaluations, unit: "evaluations" },
    { name: "large by default: unexplained", value: result.unexplained, unit: "" },
    {
      name: "large by default: peak memory",
      value: megabytes,
      unit: "MB",
      target: { atMost: 1500 },
    },
    { name: `large by default: busy cores, ${cores}`, value: cpuMs / ms, unit: "" },
    { name: "large by default: longest wait for progress", value: silenceMs / 1000, unit: "s" },
    ...COUNTS.map(
      (count, at): Figure => ({
        name: `large, five passes: ${count.toLocaleString("en")} examples`,
        value: seconds[at],
        unit: "s",
      }),
    ),
    {
      name: "large, five passes: four times the examples",
      value: seconds[2] / seconds[0],
      unit: "×",
      target: { atMost: 4.4 },
    },
    { name: "large, five passes: all workers against one", value: alone / seconds[2], unit: "×" },
  ];
}
