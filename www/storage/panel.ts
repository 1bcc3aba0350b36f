/** The list of what is kept in this browser, and the button that clears it. */

import { button, byId, element, setText } from "../shared/dom.ts";
import { notify, warn } from "../shared/notices.ts";
import type { Autosave } from "./autosave.ts";
import { type Entry, listRuns, MOST_RUNS } from "./database.ts";

const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function mountStoragePanel(autosave: Autosave): void {
  const list = byId("kept-runs");

  async function show(): Promise<void> {
    const entries = await listRuns().catch(() => null);
    const summary = entries
      ? `Your own data and long runs survive a reload; up to ${MOST_RUNS} runs are kept.`
      : "This browser does not allow storage here. Save the model to keep it.";
    setText(
      byId("kept-summary"),
      summary + (entries?.length === 0 ? " Nothing is stored now." : ""),
    );
    const focused = list.contains(document.activeElement) ? document.activeElement?.id : undefined;
    list.replaceChildren(...(entries ?? []).map(row));
    if (focused) document.getElementById(focused)?.focus();
  }

  function row({ id, title, savedAt }: Entry): HTMLElement {
    const text = element(
      "span",
      {},
      title,
      element("span", { class: "muted" }, ` · ${dates.format(savedAt)}`),
    );
    const attributes = { id: `kept-${id}`, class: "quiet", "aria-label": `Open ${title}` };
    const open = button("Open", () => void reopen(autosave, id), attributes);
    return element("li", {}, text, id === autosave.storedRun ? null : open);
  }

  byId("clear-storage").addEventListener("click", () => {
    autosave.clear().then(
      () => notify("storage", "Stored runs and data are cleared. The run on the page goes on."),
      () => warn("storage", "This browser does not allow storage here, so there is none to clear."),
    );
  });
  autosave.on("list", show);
  // Another tab may have changed it.
  addEventListener("focus", show);
  void show();
}

export async function reopen(autosave: Autosave, id: string): Promise<void> {
  if ((await autosave.restore(id)) !== "missing") return;
  warn("storage", "That run is no longer stored; it was cleared in another tab.");
}
