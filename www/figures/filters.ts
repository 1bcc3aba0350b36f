/** The filters, and picking one of them by pointer or keyboard. */

import { formatCountOf } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { redrawOnChange, token } from "../shared/canvas.ts";
import { byId, setText } from "../shared/dom.ts";
import { fitsMosaic } from "../shared/subject.ts";
import { describeFilters, describeUnit, type ShownFilters } from "./captions.ts";
import { type Box, type PaintedMosaic, paintMosaic } from "./mosaic.ts";

export function mountFilters(session: Session): void {
  const canvas = byId<HTMLCanvasElement>("filters");
  let painted: PaintedMosaic | null = null;
  let hovered: number | null = null;

  function paint(): void {
    const { checkpoint, data, selectedUnit } = session;
    const shown = shownBy(session);
    if (!checkpoint || !data || !shown) return;
    const { lambda, beta, rho, k = "", l1 = "", iteration } = checkpoint.point;
    Object.assign(canvas.dataset, { lambda, beta, rho, k, l1, iteration });
    // Where a mosaic says little, www/views/unit-card.ts hides it and shows the units in its place.
    if (!fitsMosaic(data)) return;
    const { hidden } = checkpoint.model;
    painted = paintMosaic(canvas, checkpoint.filters, hidden, data.tile);
    if (hovered !== null && hovered >= hidden) hovered = null;
    if (hovered !== null) outline(painted, painted.boxes[hovered], 1.5);
    if (selectedUnit !== null) outline(painted, painted.boxes[selectedUnit], 3);

    const label = `The filters of ${formatCountOf(hidden, "hidden unit")}. Arrow keys pick one.`;
    if (canvas.getAttribute("aria-label") !== label) canvas.setAttribute("aria-label", label);
    const unit = hovered ?? selectedUnit;
    const caption = unit === null ? describeFilters(shown) : describeUnit(shown, unit);
    setText(byId("filters-caption"), caption);
  }

  function unitAt({ offsetX, offsetY }: MouseEvent): number | null {
    const inside = ({ x, y, width, height }: Box) =>
      offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height;
    const unit = painted?.boxes.findIndex(inside) ?? -1;
    return unit < 0 ? null : unit;
  }

  function hover(unit: number | null): void {
    if (unit === hovered) return;
    hovered = unit;
    paint();
  }

  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") hover(unitAt(event) ?? hovered);
  });
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("click", (event) => {
    const unit = unitAt(event);
    session.selectUnit(unit === session.selectedUnit ? null : unit);
  });
  canvas.addEventListener("keydown", (event) => {
    const unit = painted ? unitAfter(event.key, session.selectedUnit, painted) : undefined;
    const shown = shownBy(session);
    if (unit === undefined || !shown) return;
    event.preventDefault();
    hovered = null;
    session.selectUnit(unit);
    if (unit !== null) setText(byId("announcer"), describeUnit(shown, unit));
  });

  session.on(["checkpoint", "measures", "selectedUnit"], paint);
  redrawOnChange(canvas, paint);
}

export function shownBy({ run, checkpoint, history, measures }: Session): ShownFilters | null {
  if (!run || !checkpoint) return null;
  const converged = run.converged && checkpoint === run.latest;
  const settings = run.settingsAt(checkpoint.point);
  // An estimate may be from long before, when the model had yet to explain anything.
  const unexplained = measures?.estimate ? undefined : measures?.unexplained;
  const active = measures?.outdated ? undefined : measures?.active;
  return { ...run.setup.data, ...checkpoint, settings, history, converged, unexplained, active };
}

/** The unit that a key picks: null for none, undefined if the key is not ours. */
function unitAfter(key: string, unit: number | null, { columns, boxes }: PaintedMosaic) {
  const last = boxes.length - 1;
  const move = (by: number) => (unit === null ? 0 : unit + by in boxes ? unit + by : unit);
  const targets: Record<string, number | null> = {
    ArrowRight: move(1),
    ArrowLeft: move(-1),
    ArrowDown: move(columns),
    ArrowUp: move(-columns),
    Enter: move(0),
    " ": move(0),
    Home: 0,
    End: last,
    Escape: null,
  };
  return targets[key] as number | null | undefined;
}

function outline({ surface: { context } }: PaintedMosaic, box: Box, thickness: number): void {
  context.strokeStyle = token("highlight");
  context.lineWidth = thickness;
  const inset = thickness / 2;
  context.strokeRect(box.x + inset, box.y + inset, box.width - thickness, box.height - thickness);
}
