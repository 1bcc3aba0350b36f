/** The filters of the pinned run, beside the curve. */

import { formatCost } from "../../lib/format.ts";
import { SETTINGS } from "../../lib/settings.ts";
import type { LiveSession } from "../run/live-session.ts";
import { redrawOnChange } from "../shared/canvas.ts";
import { byId, setText } from "../shared/dom.ts";
import { paintMosaic } from "./mosaic.ts";

export function mountPinned(session: LiveSession): void {
  const canvas = byId<HTMLCanvasElement>("pinned-filters");

  function paint(): void {
    const { pinned } = session;
    byId("pinned").hidden = !pinned;
    if (pinned) paintMosaic(canvas, pinned.mosaic, pinned.model.hidden, pinned.tile);
  }

  function caption(): void {
    const { pinned, settings } = session;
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

  session.on("pinned", paint);
  session.on(["pinned", "settings"], caption);
  redrawOnChange(canvas, paint);
}
