/** The first screen's card, where a mosaic would say little: it downloads what takes its place. */

import type { TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { byId, element, setText } from "../shared/dom.ts";
import { fitsMosaic, type Subject, subjectOf } from "../shared/subject.ts";
import type { Inspector } from "./inspector/client.ts";
import { type LoadView, Panel } from "./panel.ts";

const CARDS: Record<Subject, { title: string; load: LoadView }> = {
  words: { title: "A word is the sum of a few units", load: () => import("./words/index.ts") },
  planted: {
    title: "Does it find the planted directions?",
    load: () => import("./planted/index.ts"),
  },
  tiles: { title: "The hidden units", load: () => import("./unit-list/index.ts") },
};

export function mountUnitCard(session: Session, inspector: Inspector): void {
  const [title, caption] = [byId("filters-title"), byId("filters-caption")];
  const mosaicTitle = title.textContent;
  const roots = new Map<Subject, HTMLElement>();

  async function mount(subject: Subject): Promise<void> {
    const root = element("div", { id: `card-${subject}`, class: "unit-card" });
    roots.set(subject, root);
    caption.after(root);
    await new Panel(root, session, inspector).load(CARDS[subject].load);
  }

  session.on("data", () => {
    const data = session.data as TrainingData;
    const shown = fitsMosaic(data) ? null : subjectOf(data);
    byId("filters").hidden = caption.hidden = shown !== null;
    setText(title, shown ? CARDS[shown].title : mosaicTitle);
    for (const [subject, root] of roots) root.hidden = subject !== shown;
    if (shown && !roots.has(shown)) void mount(shown);
  });
}
