/** Check my implementation: takes a learner's workspace, and shows what is wrong with it. */

import { headline } from "../../../lib/check-wording.ts";
import { messageOf } from "../../../lib/format.ts";
import { button, byId, element } from "../../shared/dom.ts";
import { goTo } from "../navigation.ts";
import type { Panel } from "../panel.ts";
import { answerOf } from "./answer.ts";
import { withChecker } from "./checker.ts";
import { receiveWorkspaces } from "./claim.ts";
import { mountProblem } from "./problem.ts";
import prose from "./prose.html?typeset";
import "./check.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const section = byId("check-answer");
  const picker = byId<HTMLInputElement>("check-file");
  let running = new AbortController();

  function show(state: string, title: string, content: Node[]): void {
    section.dataset.state = state;
    panel.part("headline").replaceChildren(element("h3", {}, title));
    panel.part("answer").replaceChildren(...content);
  }

  async function check(file: File, openAnyway?: () => void): Promise<void> {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    show("checking", `Checking ${file.name}…`, []);
    goTo(section);
    const open = (action: () => void) =>
      element("p", {}, button("Open its weights and patches in the trainer", action));
    const offer = openAnyway ? [open(openAnyway)] : [];
    try {
      const report = await withChecker((checker) => checker.check(file), signal);
      show(report.verdict, headline(report), [...answerOf(report, file.name), ...offer]);
    } catch (error) {
      if (signal.aborted) return;
      const reason = element("p", { role: "alert" }, messageOf(error));
      show("unchecked", "This file cannot be checked.", [reason, ...offer]);
    }
  }

  panel.part("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    // Learners mend their code and save under the same name, which must count as a change.
    picker.value = "";
    if (file) check(file);
  });
  receiveWorkspaces(check);
  mountProblem(panel);
}
