/** Runs the checker off the page's thread. */

import { checkWorkspace, isWorkspace, testProblem } from "../../../lib/check.ts";
import { serve } from "../../../lib/worker/server.ts";
import { inputOf } from "../../shared/file-input.ts";

const api = {
  check: (file: File) => checkWorkspace(inputOf(file)),
  /** The index of the first workspace, or −1. Why a file is unreadable is for the page to say. */
  async findWorkspace(files: File[]): Promise<number> {
    for (const [index, file] of files.entries()) {
      if (await isWorkspace(inputOf(file)).catch(() => false)) return index;
    }
    return -1;
  },
  testProblem,
};

export type CheckerApi = typeof api;
serve(api);
