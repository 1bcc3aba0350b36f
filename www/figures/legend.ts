/** The key to the curve, with the present value of each term. */

import { formatCost } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { clearSurface, redrawOnChange } from "../shared/canvas.ts";
import { byId, element, setText } from "../shared/dom.ts";
import { applyStroke, STROKES, TERMS, type Term } from "./curve-plot.ts";
import type { Pin } from "./pinned.ts";

export function mountLegend(session: Session, pin: Pin): void {
  const total = entry("total", "total");
  const terms = (Object.keys(TERMS.kl) as Term[]).map((term) => {
    const [name, value] = [new Text(), element("span")];
    const item = entry(term, name);
    item.append(value);
    session.on("checkpoint", () =>
      setText(value, formatCost(session.checkpoint?.point[term] ?? 0, session.checkpoint?.point)),
    );
    return { term, name, item };
  });
  const pinned = entry("pinned", "pinned");

  function showEntries(): void {
    const names = TERMS[(session.data ?? session).settings.sparsity];
    total.hidden = Object.keys(names).length === 1;
    for (const { term, name, item } of terms) {
      name.data = names[term] ?? "";
      item.hidden = !names[term];
    }
    pinned.hidden = pin.historyBeside(session).length === 0;
  }
  showEntries();
  pin.on("change", showEntries);
  session.on("data", showEntries);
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
