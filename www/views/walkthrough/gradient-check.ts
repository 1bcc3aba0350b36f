/** The button that checks backpropagation against central differences. */

import { extent } from "d3-array";
import { formatCount, messageOf } from "../../../lib/format.ts";
import { element } from "../../shared/dom.ts";
import { createPlot, type Point } from "../figures/plot.ts";
import type { FigureContext, Panel } from "../panel.ts";

export function mountGradientCheck(panel: Panel): void {
  const { session } = panel;
  const place = panel.part<HTMLSelectElement>("check-place");
  const result = panel.part("check-result");
  const figure = panel.part("check-plot");
  const draw = createPlot(figure);
  let running = false;

  async function check({ inspect, model, point }: FigureContext): Promise<void> {
    const atStart = place.value === "start";
    const { numerical, analytic, difference } = await inspect("gradientCheck", atStart);
    const where = atStart ? "the random start" : `iteration ${formatCount(point.iteration)}`;
    const entries = `${formatCount(analytic.length)} of ${formatCount(model.theta.length)} entries`;
    result.replaceChildren(
      "Difference: ",
      element("b", { "data-value": "difference" }, difference.toExponential(1)),
      ` at ${where}, over ${entries}.`,
    );

    const [from = 0, to = 1] = extent(analytic);
    const points = Array.from(analytic, (value, at): Point => [value, numerical[at]]);
    const diagonal: Point[] = [
      [from, from],
      [to, to],
    ];
    figure.hidden = false;
    draw({
      x: { label: "analytic, by backpropagation", from, to },
      y: { label: "numerical", from, to },
      marks: [
        { kind: "line", points: diagonal, class: "faint" },
        { kind: "dots", points, class: "accent" },
      ],
      description: `The numerical gradient against the analytic one, for ${entries}.`,
    });
  }

  panel.part("run-check").addEventListener("click", async () => {
    const { context } = panel;
    if (running || !context) return;
    running = true;
    result.textContent = "Checking…";
    await check(context).catch((error) => {
      if (context.data === session.data) result.textContent = messageOf(error);
    });
    running = false;
  });
  session.on("data", () => {
    result.textContent = "";
    figure.hidden = true;
  });
}
