/** The walk-through's three live plots. */

import { extent, max, pairs, range } from "d3-array";
import { clamp } from "../../../lib/clamp.ts";
import { formatCountOf, formatNumber } from "../../../lib/format.ts";
import { slider } from "../../controls/slider.ts";
import { barsOf, createPlot, type Point } from "../figures/plot.ts";
import { fillValues } from "../figures/slots.ts";
import type { Panel } from "../panel.ts";

const CURVE_POINTS = 400;
/** The KL plot's axis holds every ρ that the slider allows, so that only the curve moves. */
const ACTIVATION_AXIS = { label: "a unit's mean activation", from: 1e-4, to: 0.99, log: true };

export function mountWeights(panel: Panel): void {
  const figure = panel.part("weights");
  const draw = createPlot(figure);
  addSlider(panel, "lambda");
  panel.live(figure, async ({ inspect }) => {
    const { counts, low, high, encoder, decoder } = await inspect("weightSizes");
    draw({
      x: { label: "weight", from: low, to: high },
      y: { label: "number of weights", from: 0, to: max(counts) ?? 1 },
      marks: [{ kind: "bars", points: barsOf(counts, low, high), class: "decay" }],
      description: `A histogram of the weights, which lie within ±${formatNumber(high)}.`,
    });
    fillValues(figure, {
      encoderNorm: formatNumber(encoder, 4),
      decoderNorm: formatNumber(decoder, 4),
    });
  });
}

export function mountDivergence(panel: Panel): void {
  const figure = panel.part("divergence");
  const draw = createPlot(figure);
  addSlider(panel, "rho");
  addSlider(panel, "beta");
  const refresh = panel.live(figure, ({ units }) => {
    const { rho } = panel.session.settings;
    const { from, to } = ACTIVATION_AXIS;
    const onCurve = (mean: number): Point => {
      const q = clamp(mean, from, to);
      return [q, rho * Math.log(rho / q) + (1 - rho) * Math.log((1 - rho) / (1 - q))];
    };
    const dots = Array.from(units.rhoHat, onCurve);
    const top = 1.15 * Math.max(8 * rho, max(dots, (dot) => dot[1]) ?? 0);
    const curve = range(CURVE_POINTS + 1)
      .map((step) => onCurve(from * (to / from) ** (step / CURVE_POINTS)))
      .filter((point) => point[1] <= top);
    const [least = 0, most = 0] = extent(units.rhoHat);
    const rhoHats = `${formatNumber(least)} to ${formatNumber(most)}`;
    draw({
      x: ACTIVATION_AXIS,
      y: { label: "KL divergence from ρ", from: 0, to: top },
      marks: [
        { kind: "rule", points: [[rho, 0]], label: `ρ = ${formatNumber(rho)}` },
        { kind: "line", points: curve, class: "sparsity" },
        { kind: "dots", points: dots, class: "large" },
      ],
      description: `The KL curve is least at ρ = ${formatNumber(rho)}. The units' mean activations run from ${rhoHats}.`,
    });
    fillValues(figure, { rhoHats });
  });
  panel.session.on("settings", refresh);
}

export function mountProgress(panel: Panel): void {
  const figure = panel.part("progress");
  const draw = createPlot(figure);
  panel.live(figure, ({ point }) => {
    const { history } = panel.session;
    const gains = pairs(history)
      .filter(
        ([before, after]) =>
          after.event === "step" && !before.estimate && after.total < before.total,
      )
      .map(([before, after]): Point => {
        // A long history is thinned, and then one pair spans several steps.
        const steps = Math.max(1, after.iteration - before.iteration);
        return [after.iteration, (before.total - after.total) / steps];
      });
    const [least = 0.01, most = 1] = extent(gains, (gain) => gain[1]);
    const effort = `${formatCountOf(point.iteration, "iteration")} took ${formatCountOf(Math.ceil(point.evaluations), "call")} of the cost function`;
    draw({
      x: { label: "iteration", from: 0, to: Math.max(10, history.at(-1)?.iteration ?? 0) },
      y: { label: "fall in J", from: least / 2, to: most * 2, log: true },
      marks: [{ kind: "dots", points: gains, class: "accent" }],
      description: `The fall in cost at each iteration, from ${formatNumber(most)} down to ${formatNumber(least)}.`,
    });
    fillValues(figure, { effort });
  });
}

function addSlider(panel: Panel, name: "lambda" | "rho" | "beta"): void {
  panel.part(name).append(slider(panel.session, name, "walkthrough-"));
}
