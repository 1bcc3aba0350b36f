/** Messages that float above the page. A topic has one at a time, so they never pile up. */

import { button, byId, element } from "./dom.ts";

export type Topic = "run" | "setting" | "link" | "files" | "export" | "storage" | "kept";

export interface Action {
  label: string;
  act(): void;
}

/** Milliseconds for which news is shown. A warning stays until it is dealt with. */
const NEWS_TIME = 15_000;

const shown = new Map<Topic, HTMLElement>();

export function notify(topic: Topic, text: string, action?: Action): void {
  const notice = show("news", topic, text, action);
  setTimeout(() => {
    if (shown.get(topic) === notice && !notice.matches(":hover, :focus-within")) dismiss(topic);
  }, NEWS_TIME);
}

/** News that stays: an offer, or work in progress. */
export function offer(topic: Topic, text: string, action?: Action): void {
  show("news", topic, text, action);
}

export function warn(topic: Topic, text: string, action?: Action): void {
  show("warnings", topic, text, action);
}

export function dismiss(topic: Topic): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

function show(region: "news" | "warnings", topic: Topic, text: string, action?: Action) {
  dismiss(topic);
  const close = () => dismiss(topic);
  const act = () => {
    close();
    action?.act();
  };
  const notice = element(
    "div",
    { class: "notice", "data-topic": topic },
    element("p", {}, text),
    action ? button(action.label, act) : null,
    button("×", close, { class: "close", "aria-label": "Dismiss this message" }),
  );
  shown.set(topic, notice);
  byId(region).append(notice);
  return notice;
}
