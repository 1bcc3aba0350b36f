/** Boxes and menus made from the table of settings. They always return to the value in use. */

import { messageOf } from "../../lib/format.ts";
import { type NumberSetting, parseSetting, type Setting } from "../../lib/settings.ts";
import type { Session } from "../run/session.ts";
import { element } from "../shared/dom.ts";
import { dismiss, warn } from "../shared/notices.ts";

/** Milliseconds after the last key until half-typed text counts: 0.0001 begins with a valid 0. */
const TYPING_PAUSE = 600;

export function numberBox(session: Session, setting: NumberSetting, id: string): HTMLInputElement {
  const { name, max, integer, orZero } = setting;
  const min = orZero ? 0 : setting.min;
  const box = element("input", { id, type: "number", min, max, step: integer ? 1 : "any" });
  let typing: ReturnType<typeof setTimeout> | undefined;
  let shown: unknown;

  function show(): void {
    shown = session.settings[name];
    box.value = String(shown);
    box.removeAttribute("aria-invalid");
  }

  function apply(): void {
    clearTimeout(typing);
    try {
      shown = parseSetting(name, box.value);
      box.removeAttribute("aria-invalid");
      dismiss("setting");
      void session.change({ [name]: shown });
    } catch (error) {
      box.setAttribute("aria-invalid", "true");
      warn("setting", messageOf(error));
    }
  }

  box.addEventListener("change", () => {
    apply();
    show();
  });
  if (setting.affects === "training") {
    box.addEventListener("input", (event) => {
      clearTimeout(typing);
      const keyByKey = event instanceof InputEvent && (event.data?.length ?? 0) <= 1;
      if (keyByKey) typing = setTimeout(apply, TYPING_PAUSE);
      else apply();
    });
  }
  session.on("settings", () => shown !== session.settings[name] && show());
  show();
  return box;
}

export function menu(
  id: string,
  choices: readonly { value: string | number; label: string }[],
  choose: (value: string) => void,
): HTMLSelectElement {
  const options = choices.map(({ value, label }) => element("option", { value }, label));
  const select = element("select", { id }, ...options);
  select.addEventListener("change", () => choose(select.value));
  return select;
}

export function field(label: string, control: HTMLElement, help?: string): HTMLElement {
  return element("div", { title: help }, element("label", { for: control.id }, label), control);
}

export function settingField(session: Session, setting: Setting): HTMLElement {
  const { name, label, help } = setting;
  if (setting.kind === "number") return field(label, numberBox(session, setting, name), help);

  const select = menu(name, setting.choices, (value) => {
    void session.change({ [name]: parseSetting(name, value) });
  });
  const show = () => {
    select.value = String(session.settings[name]);
  };
  session.on("settings", show);
  show();
  return field(label, select, help);
}
