/** One hidden unit up close. */

import { formatCount, formatCountOf, formatNumber } from "../../../lib/format.ts";
import { element, setText } from "../../shared/dom.ts";
import { fitsMosaic, subjectOf } from "../../shared/subject.ts";
import { nounsOf } from "../data-traits.ts";
import { activationHistogram } from "../figures/activation-histogram.ts";
import { namesOf } from "../figures/example-names.ts";
import { createMosaicPicker } from "../figures/mosaic-picker.ts";
import { namingOf } from "../figures/once-per-data.ts";
import { liveWithPhotograph } from "../figures/photograph-chooser.ts";
import { createPlot } from "../figures/plot.ts";
import { fillMosaics, fillValues, formatActivation, paintInto, signed } from "../figures/slots.ts";
import type { FigureContext, Panel } from "../panel.ts";
import { UnitList } from "../unit-list/list.ts";
import { liveWithUnits } from "../unit-list/live-units.ts";
import { formatHowOften } from "../unit-list/table.ts";
import prose from "./prose.html?typeset";
import "../formulas.css";
import "./unit.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const { session } = panel;
  const unitOf = ({ model }: FigureContext) =>
    Math.min(session.selectedUnit ?? 0, model.hidden - 1);

  for (const mountFigure of [mountPicker, mountPortrait, mountFiring]) {
    session.on("selectedUnit", mountFigure(panel, unitOf));
  }
}

type UnitOf = (context: FigureContext) => number;

/** The mosaic or the list, as the reader likes, or the list alone where no mosaic fits. */
function mountPicker(panel: Panel, unitOf: UnitOf): () => void {
  const { session } = panel;
  const [tiles, units, toggle] = ["filters", "units", "toggle"].map((name) => panel.part(name));
  let prefersList = false;
  function choose(): void {
    toggle.hidden = !session.data || !fitsMosaic(session.data);
    tiles.hidden = !!session.data && (toggle.hidden || prefersList);
    units.hidden = !tiles.hidden;
    setText(toggle, prefersList ? "Show as tiles" : "Show as a list");
  }
  toggle.addEventListener("click", () => {
    prefersList = !prefersList;
    choose();
  });
  session.on("data", choose);
  choose();

  const list = new UnitList(units, session);
  liveWithUnits(panel, units, (context) => list.show(context));
  const show = createMosaicPicker(tiles, "unit", (unit) => session.selectUnit(unit));
  return panel.live(tiles, async (context) =>
    show(await context.inspect("filters"), unitOf(context)),
  );
}

function mountPortrait(panel: Panel, unitOf: UnitOf): () => void {
  const figure = panel.part("portrait");
  const draw = createPlot(panel.part("histogram"));
  const refresh = panel.live(figure, async (context) => {
    const { data, units, point, inspect } = context;
    const unit = unitOf(context);
    const [portrait, naming, planted] = await Promise.all([
      inspect("unitPortrait", unit, panel.session.status === "training"),
      namingOf(context),
      subjectOf(data) === "planted" ? inspect("nearestDirection", unit) : null,
    ]);
    const { mosaics, strongest, bias, count, zeros } = portrait;
    const [least, most] = [strongest.at(-1), strongest.at(0)].map((favourite) =>
      formatNumber(favourite?.activation ?? 0, 2),
    );
    fillMosaics(figure, mosaics);
    fillValues(figure, {
      unit: String(unit + 1),
      rhoHat: formatNumber(units.rhoHat[unit]),
      rho: formatNumber(point.rho),
      k: String(point.k),
      share: formatHowOften((count - (zeros ?? 0)) / count),
      peak: formatActivation(strongest[0]?.activation ?? 0),
      bias: signed(bias),
      strongest: `${most} down to ${least}`,
      zeros: formatCount(zeros ?? 0),
      count: formatCount(count),
      ...(planted && { direction: String(planted.direction + 1), cosine: signed(planted.cosine) }),
    });
    const nameOf = namesOf(naming);
    const items = strongest.map(({ index, activation }) =>
      element("li", {}, element("b", {}, nameOf(index)), ` ${formatActivation(activation)}`),
    );
    panel.part("names").replaceChildren(...items);
    panel.part("collapsed").hidden = !units.collapsed[unit];
    panel.part("favourites").hidden = strongest.length === 0;
    draw(activationHistogram(portrait, nounsOf(data).examples));
  });
  panel.session.on("status", () => panel.session.settings.sparsity === "topk" && refresh());
  return refresh;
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
