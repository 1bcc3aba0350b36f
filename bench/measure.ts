/** A program's time and memory, from outside it. */

import { join } from "node:path";
import { capture, ROOT } from "../scripts/shell.ts";

export const PACKAGE = join(ROOT, "build/package");
/** It needs `buildPackage`. */
export const COMMAND = [process.execPath, join(PACKAGE, "cli/main.js")];

export interface Usage {
  /** From the start of the process to its end. */
  ms: number;
  /** Of all its threads together. */
  cpuMs: number;
  /** The longest time without a new line on stderr. */
  silenceMs: number;
  megabytes: number;
}

export async function buildPackage(): Promise<void> {
  await capture("tsx", ["scripts/build-package.ts"]);
}

/** Runs `program` in `folder`, and throws if it fails. */
export async function measure(
  python: string,
  folder: string,
  program: string[],
  highestStatus = 0,
): Promise<{ usage: Usage; stdout: string }> {
  const printed = await capture(python, [join(ROOT, "bench/measure.py"), folder, ...program]);
  const { status, stdout, stderr, ...usage } = JSON.parse(printed);
  if (status < 0 || status > highestStatus) throw new Error(`${program.join(" ")}\n${stderr}`);
  return { usage, stdout };
}
