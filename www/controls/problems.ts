/** Says what went wrong with the run, and offers the way on. */

import { messageOf } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { dismiss, notify, warn } from "../shared/notices.ts";

export function mountProblems(session: Session): void {
  session.on("problem", () => {
    const { problem } = session;
    if (!problem) return dismiss("run");
    const cause = messageOf(problem.error);
    if (problem.kind === "recovering") {
      notify(
        "run",
        `${cause} Nothing is lost: the run goes on from iteration ${problem.iteration}.`,
      );
    } else if (problem.kind === "stopped") {
      const text = `${cause} The run is kept as it was at iteration ${problem.iteration}.`;
      warn("run", text, { label: "Go on", act: problem.retry });
    } else if (problem.retry) {
      warn("run", cause, { label: "Try again", act: problem.retry });
    } else {
      warn("run", `${cause} The current run is untouched.`);
    }
  });
}
