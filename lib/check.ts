/** Checks a learner's own cost and gradient from a saved workspace. Their code is never run. */

import { bytesOf, withFiles } from "./files/module.ts";
import type { FileInput, ModelFormat } from "./files/types.ts";
import type { CheckReport } from "./wasm/files.js";

export type { BlockComparison, CheckReport, Finding } from "./wasm/files.js";

/** Throws, with the reason, if the workspace cannot be checked. */
export async function checkWorkspace(input: FileInput): Promise<CheckReport> {
  const bytes = await bytesOf(input);
  return withFiles(input.name, (files) => new files.ParsedFile(bytes).check());
}

/** A small problem on which every known mistake shows, as the bytes of a file. */
export function testProblem(format: ModelFormat): Promise<Uint8Array<ArrayBuffer>> {
  return withFiles(`test-problem.${format}`, (files) => files.testProblem(format).slice());
}
