/** Messages that float over the top of the page. A topic has one at a time, so they never pile up. */

import { button, byId, element } from "./dom.ts";

export type Topic = "run" | "setting" | "link" | "files" | "export" | "storage" | "kept";

export interface Action {
  label: string;
  act(): void;
}

type Actions = (Action | undefined)[];

/** Milliseconds for which news is shown. A warning stays until it is dealt with. */
const NEWS_TIME = 15_000;

const shown = new Map<Topic, HTMLElement>();

export function notify(topic: Topic, text: string, ...actions: Actions): void {
  const notice = show("news", topic, text, actions);
  setTimeout(() => {
    if (shown.get(topic) === notice && !notice.matches(":hover, :focus-within")) dismiss(topic);
  }, NEWS_TIME);
}

/** News that stays: an offer, or work in progress. */
export function offer(topic: Topic, text: string, ...actions: Actions): void {
  show("news", topic, text, actions);
}

export function warn(topic: Topic, text: string, ...actions: Actions): void {
  show("warnings", topic, text, actions);
}

export function dismiss(topic: Topic): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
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
  shown.set(topic, notice);
  byId(region).append(notice);
  return notice;
}
