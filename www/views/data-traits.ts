/** What a run is about, as far as that decides how its units and examples are shown. */

import type { TrainingData } from "../run/messages.ts";
import { subjectOf } from "../shared/subject.ts";

/** What one example is called, and what several are. */
export function nounsOf(data: TrainingData): { example: string; examples: string } {
  if (data.kind === "images") return { example: "patch", examples: "patches" };
  const example = subjectOf(data) === "words" ? "word" : "example";
  return { example, examples: `${example}s` };
}

/** The words that `data-for` may hold in a view's prose, and that are true of this run. */
export function traitsOf(data: TrainingData): string[] {
  const [subject, { sparsity }] = [subjectOf(data), data.settings];
  const traits: string[] = [data.kind, subject, sparsity];
  if (subject !== "tiles") traits.push("vectors");
  if (sparsity !== "kl") traits.push("dictionary");
  return traits;
}
