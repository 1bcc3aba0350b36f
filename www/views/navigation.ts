/** Links between views. They are buttons, since the address's hash holds the settings. */

import { button } from "../shared/dom.ts";

/** The steps of the walk-through. Each is the element `#step-{name}`. */
export type Step =
  | "patches"
  | "parameters"
  | "forward"
  | "reconstruction"
  | "decay"
  | "sparsity"
  | "delta3"
  | "delta2"
  | "gradients"
  | "check"
  | "optimizer";

const openers = new Map<string, () => Promise<void>>();

export function registerOpener(view: string, open: () => Promise<void>): void {
  openers.set(view, open);
}

/** Opens a view and, once it is mounted, goes to it or to the element `target` within it. */
export async function reveal(view: string, target?: string): Promise<void> {
  await openers.get(view)?.();
  const inner = target ? document.getElementById(target) : null;
  const summary = document.querySelector<HTMLElement>(`#view-${view} > summary`);
  // Under another model than its own, a view shows only a note.
  const destination = inner && !inner.closest("[hidden]") ? inner : summary;
  if (destination) goTo(destination);
}

/** Scrolls there and takes the keyboard along. */
export function goTo(destination: HTMLElement): void {
  if (destination.tabIndex < 0) destination.tabIndex = -1;
  destination.scrollIntoView({ block: "start" });
  destination.focus({ preventScroll: true });
}

export function stepLink(step: Step, text: string): HTMLButtonElement {
  return button(text, () => reveal("walkthrough", `step-${step}`), { class: "text-link" });
}
