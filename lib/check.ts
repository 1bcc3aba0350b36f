/** Checks a learner's own cost and gradient from a saved workspace. Their code is never run. */

import { adviceOnCode } from "./check-wording.ts";
import { aboutFile, openFile, withFiles } from "./files/module.ts";
import type { FileInput, ModelFormat } from "./files/types.ts";
import type { CheckReport, FileContents } from "./wasm/files.js";

export type { BlockComparison, CheckReport, Finding } from "./wasm/files.js";

/** The checker's answer about a workspace, or why it has none. */
export type Checked = { name: string } & ({ report: CheckReport } | { refusal: string });

/** Throws, with the reason, if the workspace cannot be checked. */
export async function checkWorkspace(input: FileInput): Promise<CheckReport> {
  const { parse } = await openFile(input);
  return withFiles(input.name, (files) => {
    const file = parse(files);
    const advice = !file.isWorkspace && adviceOnCode(input.name);
    if (!advice) return file.check();
    file.free();
    throw new Error(advice);
  });
}

/**
 * The answers to files that were brought together: one for each workspace, and for each unreadable
 * file that was meant as one. Code gets an answer only if nothing else came with it that is of use.
 */
export function answersTo(checked: Checked[], others: FileContents[]): Checked[] {
  if (checked.length > 0) {
    const refused = others.flatMap(({ name = "", failure }) =>
      failure && /\.(mat|npz)$/i.test(name) ? [{ name, refusal: failure }] : [],
    );
    return [...checked, ...refused];
  }
  if (!others.every(({ failure }) => failure)) return [];
  for (const { name = "" } of others) {
    const advice = adviceOnCode(name);
    if (advice) return [{ name, refusal: aboutFile(name, advice) }];
  }
  return [];
}

/** A small problem on which every known mistake shows, as the bytes of a file. */
export function testProblem(format: ModelFormat): Promise<Uint8Array<ArrayBuffer>> {
  return withFiles(`test-problem.${format}`, (files) => files.testProblem(format).slice());
}
