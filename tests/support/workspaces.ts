/** Checking saved workspaces. */

import { join } from "node:path";
import { fileInputs } from "../../cli/inputs.ts";
import { checkWorkspace } from "../../lib/check.ts";
import { ROOT } from "../../scripts/shell.ts";

export const sampleWorkspace = (name: string) => join(ROOT, "tests/fixtures/cases/check", name);

export async function checkFile(...path: string[]) {
  const [input] = await fileInputs([join(...path)]);
  return checkWorkspace(input);
}
