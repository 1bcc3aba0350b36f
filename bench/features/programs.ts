/** A job in a process of its own: through the library, through the command, or the plain way. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { presetSettings } from "../../lib/settings.ts";
import { findPython } from "../../scripts/programs.ts";
import { capture, ROOT } from "../../scripts/shell.ts";
import { buildPackage, COMMAND, measure, PACKAGE, type Usage } from "../measure.ts";
import type { Job } from "./jobs.ts";

const HERE = join(ROOT, "bench/features");
const BUILT = join(ROOT, "build/bench-features");

export interface Answered extends Usage {
  /** The task alone, without the start of Node or of Python and NumPy. */
  taskMs: number;
  answer: number;
}

/** As JavaScript, since a loader of TypeScript would be timed too. */
export async function buildPrograms(): Promise<void> {
  await buildPackage();
  const options = { ssr: join(HERE, "library.ts"), outDir: BUILT, copyPublicDir: false };
  await build({ configFile: false, logLevel: "error", build: options });
}

export class Programs {
  readonly #python = findPython("PIL") as string;

  constructor(readonly folder: string) {}

  versions(): Promise<string> {
    const code = `import numpy, scipy, PIL
print(f"NumPy {numpy.__version__}, SciPy {scipy.__version__}, Pillow {PIL.__version__}", end="")`;
    return capture(this.#python, ["-c", code]);
  }

  async makeInputs({ task, files, settings }: Job): Promise<void> {
    const missing = files.filter((name) => !existsSync(join(this.folder, name)));
    if (missing.length === 0) return;
    if (task === "copyModel") await this.#train([...flagsOf(settings), "--out", files[0]]);
    else await capture(this.#python, ["-B", join(HERE, "inputs.py"), this.folder, ...missing]);
  }

  library(job: Job): Promise<Answered> {
    const entry = pathToFileURL(join(PACKAGE, "lib/index.js")).href;
    return this.#answer([process.execPath, join(BUILT, "library.js"), entry, describe(job)]);
  }

  plain(job: Job): Promise<Answered> {
    return this.#answer([this.#python, join(HERE, "plain.py"), describe(job)]);
  }

  /** All that the command and the page do for the job, the plain way. */
  plainCommand(job: Job): Promise<Usage> {
    if (job.task === "check") return this.plain(job);
    return this.#measure([this.#python, join(HERE, "plain.py"), describe(job), "evaluated"]);
  }

  command({ task, files, settings }: Job): Promise<Usage> {
    const WRONG = 1;
    if (task === "check") return this.#command(["check", ...files], WRONG);
    if (task !== "copyModel") return this.#train([...files, ...flagsOf(settings)]);
    return this.#train(["--from", files[0], "--out", `saved-${files[0]}`]);
  }

  #train(args: string[]): Promise<Usage> {
    return this.#command(["train", ...args, "--max-evaluations", "0", "--workers", "1"]);
  }

  #command(args: string[], highestStatus = 0): Promise<Usage> {
    return this.#measure([...COMMAND, ...args], highestStatus);
  }

  async #answer(program: string[]): Promise<Answered> {
    const { usage, stdout } = await measure(this.#python, this.folder, program);
    const { ms, answer } = JSON.parse(stdout);
    return { ...usage, taskMs: ms, answer };
  }

  async #measure(program: string[], highestStatus = 0): Promise<Usage> {
    return (await measure(this.#python, this.folder, program, highestStatus)).usage;
  }
}

function describe({ task, files, settings }: Job): string {
  const all = { ...presetSettings(settings.preset ?? "natural"), ...settings };
  return JSON.stringify({ task, files, settings: all });
}

function flagsOf(settings: Job["settings"]): string[] {
  return Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
}
