/** A slider with its number box, for a penalty or k. It acts on the running model while it is dragged. */

import { settingNamed } from "../../lib/settings.ts";
import type { Penalties } from "../../lib/types.ts";
import type { Session } from "../run/session.ts";
import { element } from "../shared/dom.ts";
import { dismiss } from "../shared/notices.ts";
import { ARROWS, numberBox } from "./inputs.ts";
import { nearestStop, stopsOf } from "./stops.ts";

/** The box has the id `prefix + name`, and the slider that with `-slider` after it. */
export function slider(session: Session, name: keyof Penalties, prefix = ""): HTMLElement {
  const setting = settingNamed(name);
  const stops = stopsOf(setting);
  const id = prefix + name;
  const box = numberBox(session, setting, id);
  const range = element("input", {
    id: `${id}-slider`,
    type: "range",
    min: 0,
    max: stops.length - 1,
    "aria-labelledby": `${id}-label`,
  });

  function moveTo(stop: number): void {
    dismiss("setting");
    if (stop in stops) void session.change({ [name]: stops[stop] });
  }

  function show(): void {
    range.valueAsNumber = nearestStop(stops, session.settings[name]);
    range.setAttribute("aria-valuetext", String(session.settings[name]));
  }

  range.addEventListener("input", () => moveTo(range.valueAsNumber));
  box.addEventListener("keydown", (event) => {
    // A box for whole numbers steps by itself.
    if (!(event.key in ARROWS) || setting.integer) return;
    event.preventDefault();
    moveTo(range.valueAsNumber + ARROWS[event.key]);
  });
  session.on("settings", show);
  show();

  const symbol = element("i", {}, setting.symbol ?? "");
  const label = element("label", { id: `${id}-label`, for: id }, symbol, ` ${setting.label}`);
  const term = name === "lambda" ? "decay" : "sparsity";
  return element("div", { class: `slider ${term}`, title: setting.help }, label, range, box);
}
