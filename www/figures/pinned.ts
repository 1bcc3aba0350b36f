/** Pinning: the filters and the curve of one run, kept beside those that follow. */

import { formatCost } from "../../lib/format.ts";
import { SETTINGS } from "../../lib/settings.ts";
import type { SavedRun } from "../../lib/types.ts";
import type { DrawnCheckpoint } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { redrawOnChange } from "../shared/canvas.ts";
import { byId, setText } from "../shared/dom.ts";
import { Emitter } from "../shared/emitter.ts";
import { paintMosaic } from "./mosaic.ts";

export class Pin extends Emitter<"change"> {
  pinned: (SavedRun & DrawnCheckpoint) | null = null;

  toggle({ run, checkpoint }: Session): void {
    this.pinned = this.pinned
      ? null
      : run && checkpoint && { ...run.saved(checkpoint), ...checkpoint };
    this.emit("change");
  }
}

export function mountPin(session: Session): Pin {
  const pin = new Pin();
  const canvas = byId<HTMLCanvasElement>("pinned-filters");

  function paint(): void {
    const { pinned } = pin;
    byId("pin").setAttribute("aria-pressed", String(pinned !== null));
    byId("pinned").hidden = !pinned;
    if (pinned) paintMosaic(canvas, pinned.filters, pinned.model.hidden, pinned.tile);
  }

  function caption(): void {
    const [{ pinned }, { settings }] = [pin, session];
    if (!pinned) return;
    const differences = SETTINGS.filter(({ name }) => pinned.settings[name] !== settings[name]);
    const named = differences.map(
      ({ name, symbol, label }) => `${symbol ?? label}\u00a0${pinned.settings[name]}`,
    );
    const otherPreset = pinned.settings.preset !== settings.preset;
    const facts = [
      `cost ${formatCost(pinned.point.total)}`,
      ...(otherPreset ? named.slice(0, 1) : named),
    ];
    setText(byId("pinned-caption"), `Pinned: ${facts.join(", ")}`);
  }

  byId("pin").addEventListener("click", () => pin.toggle(session));
  pin.on("change", paint);
  pin.on("change", caption);
  session.on("settings", caption);
  redrawOnChange(canvas, paint);
  return pin;
}
