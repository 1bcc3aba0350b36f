/** One hidden unit up close. */

import { formatCountOf, formatNumber } from "../../../lib/format.ts";
import { createMosaicPicker } from "../figures/mosaic-picker.ts";
import { liveWithPhotograph } from "../figures/photograph-chooser.ts";
import { barsOf, createPlot } from "../figures/plot.ts";
import { fillMosaics, fillValues, paintInto, signed } from "../figures/slots.ts";
import type { FigureContext, Panel } from "../panel.ts";
import prose from "./prose.html?typeset";
import "./unit.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const { session } = panel;
  const unitOf = ({ model }: FigureContext) =>
    Math.min(session.selectedUnit ?? 0, model.hidden - 1);

  for (const mountFigure of [mountFilters, mountPortrait, mountFiring]) {
    session.on("selectedUnit", mountFigure(panel, unitOf));
  }
}

type UnitOf = (context: FigureContext) => number;

function mountFilters(panel: Panel, unitOf: UnitOf): () => void {
  const figure = panel.part("filters");
  const show = createMosaicPicker(figure, "unit", (unit) => panel.session.selectUnit(unit));
  return panel.live(figure, async (context) =>
    show(await context.inspect("filters"), unitOf(context)),
  );
}

function mountPortrait(panel: Panel, unitOf: UnitOf): () => void {
  const figure = panel.part("portrait");
  const draw = createPlot(panel.part("histogram"));
  return panel.live(figure, async (context) => {
    const { data, units, point, inspect } = context;
    const unit = unitOf(context);
    const { mosaics, counts, strongest, bias } = await inspect("unitPortrait", unit);
    const [least, most] = [strongest.at(-1), strongest.at(0)].map((favourite) =>
      formatNumber(favourite?.activation ?? 0, 2),
    );
    fillMosaics(figure, mosaics);
    fillValues(figure, {
      unit: String(unit + 1),
      rhoHat: formatNumber(units.rhoHat[unit]),
      rho: formatNumber(point.rho),
      bias: signed(bias),
      strongest: `${most} down to ${least}`,
    });
    panel.part("collapsed").hidden = !units.collapsed[unit];
    draw({
      x: { label: "activation", from: 0, to: 1 },
      y: { label: "number of patches", from: 0.5, to: data.count, log: true },
      marks: [{ kind: "bars", points: barsOf(counts, 0, 1), class: "accent" }],
      description: `A histogram of the unit's activations. The highest is ${most}, and ${formatCountOf(counts[0], "example")} lie below ${1 / counts.length}.`,
    });
  });
}

function mountFiring(panel: Panel, unitOf: UnitOf): () => void {
  const figure = panel.part("glow");
  return liveWithPhotograph(panel, panel.part("firing"), async (context, photograph) => {
    const unit = unitOf(context);
    const { raster, peak, places } = await context.inspect("firing", unit, photograph);
    const onPhotograph = context.data.kind === "images";
    const subject = onPhotograph ? "The photograph" : "The first examples";
    paintInto(figure, raster, `${subject}, lit where unit ${unit + 1} fires`);
    fillValues(figure, {
      peak: formatNumber(peak, 2),
      places: formatCountOf(places, onPhotograph ? "place" : "example"),
    });
  });
}
