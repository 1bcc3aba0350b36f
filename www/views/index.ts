/** The views below the first screen: each is a closed `<details>` until the reader opens it. */

import type { ShowCheck } from "../files/intake.ts";
import type { Session } from "../run/session.ts";
import { byId, element } from "../shared/dom.ts";
import type { Inspector } from "./inspector/client.ts";
import { goTo, registerOpener, reveal } from "./navigation.ts";
import { otherModelNote } from "./other-model.ts";
import { Panel } from "./panel.ts";
import { VIEWS, type View } from "./registry.ts";
import "./views.css";

export function mountViews(session: Session, inspector: Inspector): void {
  byId("views").append(...VIEWS.map((view) => createView(view, session, inspector)));
  byId("to-views").addEventListener("click", () => goTo(byId("views")));
  byId("inspect-unit").addEventListener("click", () => reveal("unit"));
  session.on("selectedUnit", () => {
    byId("inspect-unit").hidden = session.selectedUnit === null;
    if (session.selectedUnit !== null) byId<HTMLDetailsElement>("view-unit").open = true;
  });
}

/** Takes the checker's answers to its view, wherever on the page the workspaces were dropped. */
export const showCheck: ShowCheck = async (checked, openAnyway) => {
  if (checked.length > 0) await reveal("check");
  else if (!document.getElementById("check-answer")) return;
  // If the view cannot be loaded, it says so itself.
  (await import("./check/index.ts").catch(() => null))?.showAnswers(checked, openAnyway);
};

function createView(view: View, session: Session, inspector: Inspector): HTMLDetailsElement {
  const root = element("div", { class: "view-body" });
  const summary = element(
    "summary",
    {},
    element("h2", {}, view.title),
    element("span", { class: "muted" }, view.summary),
  );
  const details = element("details", { id: `view-${view.id}`, class: "view" }, summary, root);
  if (view.only) root.before(otherModelNote(session, view.only, root));

  const panel = new Panel(root, session, inspector, view.only);
  let mounted: Promise<boolean> | null = null;
  async function open(): Promise<void> {
    details.open = true;
    mounted ??= panel.load(view.load);
    if (!(await mounted)) mounted = null;
  }

  details.addEventListener("toggle", () => details.open && open());
  registerOpener(view.id, open);
  return details;
}
