/** Following the table of units as the model moves. */

import type { Model } from "../../../lib/types.ts";
import { type NameOf, namesOf } from "../figures/example-names.ts";
import { namingOf, oncePerData } from "../figures/once-per-data.ts";
import type { FigureContext, Panel } from "../panel.ts";
import type { UnitTable } from "./table.ts";

export interface UnitsContext extends FigureContext {
  table: UnitTable;
  nameOf: NameOf;
  arePictures: boolean;
}

const askIfPictures = oncePerData(({ inspect }) => inspect("arePictures"));

/**
 * As `Panel.live`, for a figure that shows the table. A large model is measured on a sample at
 * first, and on all the examples once it is at rest.
 */
export function liveWithUnits(
  panel: Panel,
  figure: HTMLElement,
  draw: (context: UnitsContext) => void | Promise<void>,
): () => void {
  let known: { model: Model; table: UnitTable; isCompleting?: true } | null = null;

  const refresh = panel.live(figure, async (context) => {
    const { model, data, inspect } = context;
    if (known?.model !== model) known = { model, table: await inspect("quickUnitTable") };
    const entry = known;
    const nameOf = namesOf(await namingOf(context));
    await draw({
      ...context,
      table: entry.table,
      nameOf,
      arePictures: await askIfPictures(context),
    });

    const isAtRest = panel.session.status !== "training" && model === panel.context?.model;
    if (!isAtRest || entry.table.count === data.count || entry.isCompleting) return;
    entry.isCompleting = true;
    inspect("wholeUnitTable").then(
      (table) => {
        entry.table = table;
        refresh();
      },
      (error) => {
        // The sample stays, and the list says that it is one.
        delete entry.isCompleting;
        // Another figure's late question about an earlier model may have cut in.
        if (error?.name === "AbortError" && model === panel.context?.model) refresh();
      },
    );
  });
  panel.session.on("status", refresh);
  return refresh;
}
