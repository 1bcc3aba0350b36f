/** The cost curve, which is also the slider of replay. */

import { minIndex } from "d3-array";
import { formatCost } from "../../lib/format.ts";
import { unlessScrolling } from "../controls/touch.ts";
import type { Session } from "../run/session.ts";
import { clearSurface, redrawOnChange } from "../shared/canvas.ts";
import { byId } from "../shared/dom.ts";
import { drawPlot } from "./curve-plot.ts";
import type { Pin } from "./pinned.ts";

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
  Escape: Number.POSITIVE_INFINITY,
};

export function mountCurve(session: Session, pin: Pin): void {
  const canvas = byId<HTMLCanvasElement>("curve");
  const replayable = () => session.run?.timeline.replayable ?? [];
  let iterationAt = (_x: number) => 0;

  function draw(): void {
    const { history, checkpoint, replayed, status, data } = session;
    if (!checkpoint || !data) return;
    const { point: shown } = checkpoint;
    const [{ sparsity }, pinned] = [data.settings, pin.historyBeside(session)];
    const plot = { sparsity, history, pinned, shown, replaying: !!replayed };
    iterationAt = drawPlot(clearSurface(canvas), plot);
    // A screen reader would read out every new value of a focused slider.
    if (status === "training" && document.activeElement === canvas) return;
    canvas.setAttribute("aria-valuemax", String(history.at(-1)?.iteration));
    canvas.setAttribute("aria-valuenow", String(shown.iteration));
    const text = `iteration ${shown.iteration}, cost ${formatCost(shown.total, shown)}`;
    canvas.setAttribute("aria-valuetext", text);
  }

  function replayIndex(index: number): void {
    const kept = replayable();
    session.replayAt(index < kept.length - 1 ? kept[Math.max(0, index)] : null);
  }

  function replayUnder({ offsetX }: MouseEvent): void {
    const iteration = iterationAt(offsetX);
    replayIndex(minIndex(replayable(), (point) => Math.abs(point.iteration - iteration)));
  }

  let dragging = false;
  function startDrag(event: PointerEvent): void {
    dragging = true;
    replayUnder(event);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    dragging = false;
    if (event.pointerType === "mouse") startDrag(event);
    else unlessScrolling(event, startDrag);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (dragging && canvas.hasPointerCapture(event.pointerId)) replayUnder(event);
  });
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const { replayed } = session;
    const index = replayed ? replayable().indexOf(replayed) : replayable().length - 1;
    replayIndex(index + KEY_STEPS[event.key]);
  });

  session.on(["checkpoint", "status"], draw);
  pin.on("change", draw);
  redrawOnChange(canvas, draw);
}
