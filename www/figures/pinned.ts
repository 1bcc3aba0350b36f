/** Pinning: the filters and the curve of one run, kept beside those that follow. */

import type { HistoryPoint, SavedRun } from "../../lib/types.ts";
import type { DrawnCheckpoint, ShownMeasures, TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { redrawOnChange } from "../shared/canvas.ts";
import { byId, setText } from "../shared/dom.ts";
import { Emitter } from "../shared/emitter.ts";
import { fitsMosaic } from "../shared/subject.ts";
import { describePinned } from "./captions.ts";
import { paintMosaic } from "./mosaic.ts";

type Pinned = TrainingData &
  DrawnCheckpoint &
  Pick<SavedRun, "history"> & { measures?: ShownMeasures };

export class Pin extends Emitter<"change"> {
  pinned: Pinned | null = null;

  /** The pinned curve, unless it is of another model, whose cost does not compare. */
  historyBeside({ data }: Session): readonly HistoryPoint[] {
    const { pinned } = this;
    return pinned && pinned.settings.sparsity === data?.settings.sparsity ? pinned.history : [];
  }

  toggle({ run, checkpoint, measures: latest }: Session): void {
    const measures = latest && !latest.outdated ? latest : undefined;
    if (this.pinned || !run || !checkpoint) this.pinned = null;
    else this.pinned = { ...run.setup.data, ...checkpoint, ...run.upTo(checkpoint), measures };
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
    canvas.hidden = !pinned || !fitsMosaic(pinned);
    if (pinned && !canvas.hidden)
      paintMosaic(canvas, pinned.filters, pinned.model.hidden, pinned.tile);
  }

  function caption(): void {
    const [{ pinned }, { settings, data }] = [pin, session];
    if (!pinned || !data) return;
    const text = describePinned(pinned.point, pinned, { ...data, settings });
    setText(byId("pinned-caption"), text);
  }

  byId("pin").addEventListener("click", () => pin.toggle(session));
  pin.on("change", paint);
  pin.on("change", caption);
  session.on(["settings", "data"], caption);
  redrawOnChange(canvas, paint);
  return pin;
}
