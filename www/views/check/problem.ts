/** The test problem: a file to download and lines to paste, for each language. */

import { TEST_PROBLEM_LINES } from "../../../lib/check-wording.ts";
import { messageOf } from "../../../lib/format.ts";
import { withFilesWorker } from "../../files/with-worker.ts";
import { button, download } from "../../shared/dom.ts";
import type { Panel } from "../panel.ts";

export function mountProblem(panel: Panel): void {
  const status = panel.part("problem-status");
  const reporting = (action: () => Promise<string>) => async () => {
    status.textContent = await action().catch(messageOf);
  };

  for (const format of ["mat", "npz"] as const) {
    const [name, lines] = [`test-problem.${format}`, TEST_PROBLEM_LINES[format]];
    const save = reporting(async () => {
      download(name, new Blob([await withFilesWorker((worker) => worker.testProblem(format))]));
      return `Saved ${name}.`;
    });
    const copy = reporting(async () => {
      await navigator.clipboard.writeText(lines);
      return `Copied the lines for ${name}.`;
    });
    panel.part(`lines-${format}`).textContent = lines;
    const actions = panel.part(`actions-${format}`);
    actions.append(button(`Download ${name}`, save));
    // Only a secure context has a clipboard.
    if (isSecureContext) actions.append(button("Copy the lines", copy));
  }
}
