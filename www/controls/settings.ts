/** Gives each entry of the table of settings its place on the page. */

import { choiceLabel, SETTINGS, type Setting, settingNamed } from "../../lib/settings.ts";
import type { Penalties, PresetName, Sparsity } from "../../lib/types.ts";
import type { Session } from "../run/session.ts";
import { button, byId, element } from "../shared/dom.ts";
import { settingField } from "./inputs.ts";
import { slider } from "./slider.ts";
import { guardSliders } from "./touch.ts";

/** For a masthead that is too narrow for the whole names. */
const SHORT_NAMES: Record<PresetName, string> = {
  natural: "Scenes",
  digits: "Digits",
  colour: "Colour",
  words: "Words",
  planted: "Planted",
};

const MODELS: Record<Sparsity, { name: string; title: string }> = {
  kl: { name: "KL", title: "The tutorial’s model: sigmoid units that are seldom on" },
  topk: { name: "top-k", title: "Only the k strongest units are on" },
  l1: { name: "L1", title: "Every unit pays for its activation" },
};

export function mountSettings(session: Session): void {
  guardSliders();
  mountPresets(session);
  mountModels(session);
  for (const setting of SETTINGS) {
    if (setting.name === "preset" || setting.name === "sparsity") continue;
    const [place, control] = controlFor(session, setting);
    if (setting.only) control.dataset.only = setting.only;
    byId(place).append(control);
  }

  // Whatever has `data-only` belongs to that model alone.
  const parts = document.querySelectorAll<HTMLElement>("[data-only]");
  const show = () => {
    for (const part of parts) part.hidden = part.dataset.only !== session.settings.sparsity;
  };
  session.on("settings", show);
  show();
}

function controlFor(session: Session, setting: Setting): [place: string, control: HTMLElement] {
  if (setting.affects !== "training") return ["settings", settingField(session, setting)];
  if (setting.kind === "choice") return ["methods", settingField(session, setting)];
  return ["sliders", slider(session, setting.name as keyof Penalties)];
}

function mountPresets(session: Session): void {
  for (const { value } of settingNamed("preset").choices) {
    const preset = value as PresetName;
    const label = choiceLabel("preset", preset);
    const title = label.charAt(0).toUpperCase() + label.slice(1);
    const isChosen = () =>
      session.data?.source.origin !== "user" && session.settings.preset === preset;
    const node = segment(session, `preset-${preset}`, isChosen, () => session.startPreset(preset));
    node.title = title;
    node.append(
      element("span", { class: "long" }, title),
      element("span", { class: "short" }, SHORT_NAMES[preset]),
    );
    byId("presets").append(node);
  }
}

function mountModels(session: Session): void {
  for (const [value, { name, title }] of Object.entries(MODELS)) {
    const sparsity = value as Sparsity;
    const isChosen = () => session.settings.sparsity === sparsity;
    const node = segment(session, `sparsity-${value}`, isChosen, () =>
      session.change({ sparsity }),
    );
    node.title = title;
    node.append(name);
    byId("models").append(node);
  }
}

function segment(session: Session, id: string, isChosen: () => boolean, choose: () => unknown) {
  const node = button("", choose, { id });
  const show = () => node.setAttribute("aria-pressed", String(isChosen()));
  session.on(["settings", "data"], show);
  show();
  return node;
}
