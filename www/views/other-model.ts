/** What a view that is about one model shows under another, with the way back. */

import { choiceLabel, presetSettings } from "../../lib/settings.ts";
import type { Sparsity } from "../../lib/types.ts";
import type { Session } from "../run/session.ts";
import { button, element, setText } from "../shared/dom.ts";

/** Whether the model on show is of this kind, and so is any that is about to replace it. */
export function isModel({ settings, data }: Session, sparsity: Sparsity): boolean {
  return settings.sparsity === sparsity && (data?.settings ?? settings).sparsity === sparsity;
}

/** The note, which takes the place of `body` under any other model. */
export function otherModelNote(session: Session, only: Sparsity, body: HTMLElement): HTMLElement {
  const name = choiceLabel("sparsity", only);
  const leadingTo = (start: () => unknown) => () => {
    // The button is about to go, and must not take the keyboard with it.
    body.closest("details")?.querySelector("summary")?.focus();
    start();
  };
  const here = button(
    `Train the ${name} model on this data`,
    leadingTo(() => session.change({ sparsity: only })),
  );
  const scenes = button(
    "Go to the natural scenes",
    leadingTo(() => session.startPreset("natural", { sparsity: only })),
  );
  const text = element("p");
  const ways = element("div", { class: "row" }, here, scenes);
  const note = element("div", { class: "other-model" }, text, ways);

  function show(): void {
    const { preset, sparsity } = session.settings;
    note.toggleAttribute("hidden", isModel(session, only));
    body.toggleAttribute("hidden", !note.hidden);
    if (sparsity === only) return;
    const present = choiceLabel("sparsity", sparsity);
    setText(text, `This view is about the ${name} model, and the page is training ${present}.`);
    scenes.hidden = presetSettings(preset).sparsity === only;
  }
  session.on(["settings", "data"], show);
  show();
  return note;
}
