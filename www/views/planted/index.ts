/** The first screen's card for the planted set: which of its directions the units have found. */

import { clamp } from "../../../lib/clamp.ts";
import { redrawOnChange } from "../../shared/canvas.ts";
import { setText } from "../../shared/dom.ts";
import { fillValues } from "../figures/slots.ts";
import type { Panel } from "../panel.ts";
import { GUTTER, type Matches, paintMatches } from "./picture.ts";
import prose from "./prose.html?typeset";
import "../unit-card.css";
import "./planted.css";

const LEGEND = "The grid shades each direction’s cosine with each best unit. Found ones are green.";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const { session } = panel;
  const figure = panel.part("planted");
  const canvas = panel.part<HTMLCanvasElement>("picture");
  let shown: Matches | null = null;
  let picked: number | null = null;

  function paint(): void {
    if (!shown) return;
    paintMatches(canvas, shown, picked);
    const { unit, cosine } = shown.matches[picked ?? 0];
    const match = `Direction ${(picked ?? 0) + 1} is nearest to unit ${unit + 1}, at a cosine of ${cosine.toFixed(3)}.`;
    canvas.setAttribute("aria-valuemax", String(shown.matches.length));
    canvas.setAttribute("aria-valuenow", String((picked ?? 0) + 1));
    canvas.setAttribute("aria-valuetext", match);
    setText(panel.part("legend"), picked === null ? LEGEND : match);
  }

  function pick(direction: number | null): void {
    if (!shown) return;
    picked = direction === null ? null : clamp(direction, 0, shown.matches.length - 1);
    paint();
    session.selectUnit(picked === null ? null : shown.matches[picked].unit);
  }

  canvas.addEventListener("click", ({ offsetX }) => {
    const share = (offsetX - GUTTER) / (canvas.clientWidth - GUTTER);
    const direction = Math.floor(share * (shown?.matches.length ?? 0));
    pick(direction === picked || direction < 0 ? null : direction);
  });
  canvas.addEventListener("keydown", (event) => {
    const move = (by: number) => (picked === null ? 0 : picked + by);
    const targets: Record<string, number | null> = {
      ArrowRight: move(1),
      ArrowDown: move(1),
      ArrowLeft: move(-1),
      ArrowUp: move(-1),
      Home: 0,
      End: Infinity,
      Escape: null,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    pick(targets[event.key]);
  });
  redrawOnChange(canvas, paint);
  session.on("data", () => {
    picked = null;
  });

  panel.live(figure, async ({ inspect }) => {
    shown = await inspect("plantedMatches");
    fillValues(figure, { found: String(shown.found), directions: String(shown.matches.length) });
    paint();
  });
}
