/** Where no mosaic has a caption to say it, a message tells what is wrong with a finished run. */

import { diagnose } from "../../lib/diagnosis.ts";
import type { Session } from "../run/session.ts";
import { dismiss, offer } from "../shared/notices.ts";
import { fitsMosaic } from "../shared/subject.ts";
import { describeFault } from "./captions.ts";
import { shownBy } from "./filters.ts";

export function mountAdvice(session: Session): void {
  session.on("status", () => {
    dismiss("advice");
    const { status, data } = session;
    const shown = status === "converged" && data && !fitsMosaic(data) ? shownBy(session) : null;
    const diagnosis = shown && diagnose(shown);
    if (!diagnosis?.remedy || !shown) return;
    const { changes } = diagnosis.remedy;
    const take = { label: "Try it", act: () => void session.change(changes) };
    const isPossible = Object.keys(changes).length > 0;
    offer("advice", describeFault(diagnosis, shown), isPossible ? take : undefined);
  });
}
