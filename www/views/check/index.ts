/** Check my implementation: takes a learner's workspace, and shows what is wrong with it. */

import { headline } from "../../../lib/check-wording.ts";
import type { Checked } from "../../../lib/files/read.ts";
import { messageOf } from "../../../lib/format.ts";
import { withFilesWorker } from "../../files/with-worker.ts";
import { button, byId, element } from "../../shared/dom.ts";
import { goTo } from "../navigation.ts";
import type { Panel } from "../panel.ts";
import { answerOf } from "./answer.ts";
import { mountProblem } from "./problem.ts";
import prose from "./prose.html?typeset";
import "./check.css";

let panel: Panel;
let running = new AbortController();

export function mount(mounted: Panel): void {
  panel = mounted;
  panel.setProse(prose);
  const picker = byId<HTMLInputElement>("check-file");
  panel.part("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    // Learners mend their code and save under the same name, which must count as a change.
    picker.value = "";
    if (file) void check(file);
  });
  mountProblem(panel);
}

export function showAnswer(checked: Checked, openAnyway?: () => void): void {
  const label = "Open its weights and patches in the trainer";
  const offer = openAnyway ? [element("p", {}, button(label, openAnyway))] : [];
  if ("report" in checked) {
    const { report, name } = checked;
    show(report.verdict, headline(report), [...answerOf(report, name), ...offer]);
  } else {
    const reason = element("p", { role: "alert" }, checked.refusal);
    show("unchecked", "This file cannot be checked.", [reason, ...offer]);
  }
}

async function check(file: File): Promise<void> {
  const { name } = file;
  show("checking", `Checking ${name}…`, []);
  const { signal } = running;
  const checked = await withFilesWorker((worker) => worker.check(file), signal).then(
    (report) => ({ name, report }),
    (error) => ({ name, refusal: messageOf(error) }),
  );
  if (!signal.aborted) showAnswer(checked);
}

/** Whatever is shown overtakes a check that is still running. */
function show(state: string, title: string, content: Node[]): void {
  running.abort();
  running = new AbortController();
  const section = byId("check-answer");
  const isAwaited = section.dataset.state === "checking";
  section.dataset.state = state;
  panel.part("headline").replaceChildren(element("h3", {}, title));
  panel.part("answer").replaceChildren(...content);
  if (!isAwaited) goTo(section);
}
