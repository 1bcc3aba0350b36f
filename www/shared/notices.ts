/** Messages that float at the foot of the window. A topic has one at a time, so they never pile up. */

import { button, byId, element } from "./dom.ts";

export type Topic =
  | "run"
  | "setting"
  | "link"
  | "files"
  | "export"
  | "storage"
  | "kept"
  | "cleared"
  | "measure"
  | "advice";

export interface Action {
  label: string;
  act(): void;
}

type Actions = (Action | undefined)[];

/** Milliseconds for which news is shown. A warning stays until it is dealt with. */
const NEWS_TIME = 15_000;

/** From the oldest, at the bottom, to the newest. So no message moves when another comes. */
const shown = new Map<Topic, HTMLElement>();
const expired = new WeakSet<HTMLElement>();
let count = 0;

/** Gives what dismisses this message, and no later one of its topic. So does `offer`. */
export function notify(topic: Topic, text: string, ...actions: Actions): () => void {
  const notice = show("news", topic, text, actions);
  setTimeout(() => {
    if (!notice.matches(":hover, :focus-within")) expired.add(notice);
    removeExpired();
  }, NEWS_TIME);
  return closerOf(topic);
}

/** News that stays: an offer, or work in progress. */
export function offer(topic: Topic, text: string, ...actions: Actions): () => void {
  show("news", topic, text, actions);
  return closerOf(topic);
}

export function isShown(topic: Topic): boolean {
  return shown.has(topic);
}

export function warn(topic: Topic, text: string, ...actions: Actions): void {
  show("warnings", topic, text, actions);
}

export function dismiss(topic: Topic): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
  removeExpired();
}

function closerOf(topic: Topic): () => void {
  const notice = shown.get(topic);
  return () => shown.get(topic) === notice && dismiss(topic);
}

/** Old news waits for the messages above it, which would drop just as a finger goes for them. */
function removeExpired(): void {
  const [topic, notice] = [...shown].at(-1) ?? [];
  if (topic && notice && expired.has(notice)) dismiss(topic);
}

function show(region: "news" | "warnings", topic: Topic, text: string, actions: Actions) {
  dismiss(topic);
  const close = () => dismiss(topic);
  const buttonOf = ({ label, act }: Action) => {
    const choose = () => {
      close();
      act();
    };
    return button(label, choose, { class: "quiet" });
  };
  const buttons = actions.filter((action) => action !== undefined).map(buttonOf);
  const notice = element(
    "div",
    { class: "notice", "data-topic": topic },
    element("p", {}, text),
    buttons.length > 0 && element("div", { class: "actions" }, ...buttons),
    button("×", close, { class: "close", "aria-label": "Dismiss this message" }),
  );
  notice.style.order = String(count++);
  shown.set(topic, notice);
  byId(region).append(notice);
  // Where they do not all fit, the newest shows.
  byId("notices").scrollTop = -byId("notices").scrollHeight;
  return notice;
}
