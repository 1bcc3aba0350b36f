/** The key to the curve, with the present value of each term. */

import { formatCost } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { clearSurface, redrawOnChange } from "../shared/canvas.ts";
import { byId, element, setText } from "../shared/dom.ts";
import { applyStroke, STROKES, TERMS, type Term } from "./curve-plot.ts";
import type { Pin } from "./pinned.ts";

export function mountLegend(session: Session, pin: Pin): void {
  entry("total", "total");
  for (const term of Object.keys(TERMS.kl) as Term[]) {
    const [name, value] = [new Text(), element("span")];
    const item = entry(term, name);
    item.append(value);
    const showName = () => {
      const named = TERMS[(session.data ?? session).settings.sparsity][term];
      item.hidden = !named;
      name.data = named ?? "";
    };
    showName();
    session.on("data", showName);
    session.on("checkpoint", () =>
      setText(value, formatCost(session.checkpoint?.point[term] ?? 0, session.checkpoint?.point)),
    );
  }
  const pinned = entry("pinned", "pinned");
  const showPinned = () => pinned.toggleAttribute("hidden", !pin.historyBeside(session).length);
  showPinned();
  pin.on("change", showPinned);
  session.on("data", showPinned);
}

function entry(line: keyof typeof STROKES, name: string | Text): HTMLElement {
  const sample = element("canvas", { role: "img", "aria-label": "Line of" });
  redrawOnChange(sample, () => {
    const { context, width, height } = clearSurface(sample);
    applyStroke(context, STROKES[line]);
    context.stroke(new Path2D(`M0 ${height / 2}h${width}`));
  });
  return byId("legend").appendChild(element("li", { class: line }, sample, name));
}
