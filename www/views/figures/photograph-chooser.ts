/** A menu of the source's photographs. */

import type { TrainingData } from "../../run/messages.ts";
import { element } from "../../shared/dom.ts";
import type { FigureContext, Panel } from "../panel.ts";

/** As `Panel.live`, for a figure that holds the menu in its `[data-part="photographs"]`. */
export function liveWithPhotograph(
  panel: Panel,
  figure: HTMLElement,
  draw: (context: FigureContext, photograph: number) => Promise<void>,
): () => void {
  const menu = element("select");
  panel.part("photographs").append(element("label", {}, "Photograph ", menu));

  let listed: TrainingData | null = null;
  const refresh = panel.live(figure, async (context) => {
    if (context.data !== listed) {
      const names = await context.inspect("photographNames");
      const chosen = menu.value;
      menu.replaceChildren(...names.map((name) => element("option", {}, name)));
      menu.selectedIndex = Math.max(0, names.indexOf(chosen));
      listed = context.data;
    }
    await draw(context, menu.selectedIndex);
  });
  menu.addEventListener("change", refresh);
  return refresh;
}
