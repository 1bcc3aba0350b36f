/** Checks a learner's own cost and gradient from a saved workspace. Their code is never run. */

import { withFiles } from "./files/module.ts";
import { bytesOf, withOpenFile } from "./files/open-file.ts";
import type { FileInput, ModelFormat } from "./files/types.ts";
import type { BlockName } from "./theta-layout.ts";
import type { Penalties, Shape, Tile } from "./types.ts";

export interface Comparison {
  right: boolean;
  /** ‖theirs − ours‖ / ‖ours‖. Null for values of the wrong size, or that hold NaN. */
  relativeError: number | null;
}

export interface BlockComparison extends Comparison {
  name: BlockName;
  entries: number;
  expectedEntries: number;
  /** For a plot, evenly thinned in a large block. */
  points: [ours: number, theirs: number][];
}

export interface StepComparison extends Comparison {
  /** The variable, as the learner spelled it. */
  name: string;
  /** The step of the walk-through. */
  step: string;
}

/** A mistake that reproduces the learner's numbers. */
export interface Finding {
  id: string;
  /** What the cost does wrong, if the mistake is made there. */
  inCost: string | null;
  inGradient: string | null;
  /** The right formula. */
  formula: string;
  /** The step of the walk-through. */
  step: string;
}

export interface CheckReport {
  verdict: "right" | "wrong";
  /** The ids of `findings`. */
  mistakes: string[];
  findings: Finding[];
  /** What differs from ours although no known mistakes reproduce it: `cost`, or a block. */
  unexplained: string[];
  /** Mistakes that would not have changed the numbers, on this data. */
  undetectable: string[];
  cost: Comparison & { theirs: number; ours: number };
  /** The blocks of the gradient that were saved. */
  blocks: BlockComparison[];
  /** Beside a wrong answer, the saved values such as `a2`, in the order in which they are computed. */
  steps: StepComparison[];
  /** They do not change the verdict. */
  notes: { id: string; text: string }[];
  shape: Shape;
  examples: number;
  /** How θ unrolls its matrices. */
  layout: Tile["order"];
  /** Zero where the workspace has none. */
  penalties: Penalties;
}

/** Throws, with the reason, if the workspace cannot be checked. */
export async function checkWorkspace(input: FileInput): Promise<CheckReport> {
  const bytes = await bytesOf(input);
  return withFiles(input.name, (files) => files.checkWorkspace(bytes));
}

/** Whether a file holds two of weights, a cost and a gradient. Throws if it is unreadable. */
export async function isWorkspace(input: FileInput): Promise<boolean> {
  return withOpenFile(input.name, await bytesOf(input), (file) => file.isWorkspace());
}

/** A small problem on which every known mistake shows, as the bytes of a file. */
export function testProblem(format: ModelFormat): Promise<Uint8Array<ArrayBuffer>> {
  return withFiles(`test-problem.${format}`, (files) =>
    (format === "mat" ? files.testProblemMat() : files.testProblemNpz()).slice(),
  );
}
