/** The key to the curve, with the present value of each term. */

import { formatCost } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { clearSurface, redrawOnChange } from "../shared/canvas.ts";
import { byId, element, setText } from "../shared/dom.ts";
import { applyStroke, STROKES, TERMS } from "./curve-plot.ts";
import type { Pin } from "./pinned.ts";

const NAMES = { reconstruction: "squared error", decay: "weight decay", sparsity: "sparsity" };

export function mountLegend(session: Session, pin: Pin): void {
  entry("total", "total");
  for (const term of TERMS) {
    const value = element("span");
    entry(term, NAMES[term]).append(value);
    session.on("checkpoint", () =>
      setText(value, formatCost(session.checkpoint?.point[term] ?? 0, session.checkpoint?.point)),
    );
  }
  const pinned = entry("pinned", "pinned");
  pinned.hidden = true;
  pin.on("change", () => pinned.toggleAttribute("hidden", !pin.pinned));
}

function entry(line: keyof typeof STROKES, name: string): HTMLElement {
  const sample = element("canvas", { role: "img", "aria-label": "Line of" });
  redrawOnChange(sample, () => {
    const { context, width, height } = clearSurface(sample);
    applyStroke(context, STROKES[line]);
    context.stroke(new Path2D(`M0 ${height / 2}h${width}`));
  });
  return byId("legend").appendChild(element("li", { class: line }, sample, name));
}
