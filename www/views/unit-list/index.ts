/** The first screen's card for more units than a mosaic can show. */

import type { Panel } from "../panel.ts";
import { UnitList } from "./list.ts";
import { liveWithUnits } from "./live-units.ts";
import prose from "./prose.html?typeset";
import "../unit-card.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const figure = panel.part("units");
  const list = new UnitList(figure, panel.session);
  liveWithUnits(panel, figure, (context) => list.show(context));
}
