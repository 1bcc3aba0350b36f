/** The queries that several views make. */

import { maxIndex, range, variance } from "d3-array";
import { sliceExamples } from "../../../lib/model.ts";
import type { Naming } from "../figures/example-names.ts";
import type { QueryContext } from "./inspected-data.ts";
import { type Mosaic, mosaic } from "./mosaics.ts";

const GALLERY = { count: 36, columns: 9 };

/** The first examples, and which of them has the most contrast. */
export function gallery({ data }: QueryContext) {
  const { dataset } = data;
  const { values, visible, count } = sliceExamples(dataset, 0, GALLERY.count);
  const options = { range: data.range, columns: GALLERY.columns };
  return {
    mosaic: mosaic(values, visible, dataset.tile, options),
    liveliest: maxIndex(
      range(count),
      (index) => variance(sliceExamples(dataset, index).values) ?? 0,
    ),
  };
}

export function example({ data }: QueryContext, index: number): Mosaic {
  const { dataset, range } = data;
  return mosaic(sliceExamples(dataset, index).values, dataset.visible, dataset.tile, { range });
}

/** As on the first screen. */
export function filters({ model, units, data, engine }: QueryContext): Mosaic {
  const { preparation, tile } = data.dataset;
  return mosaic(engine.filterWeights(model, preparation), model.visible, tile, {
    flat: units.collapsed,
  });
}

/** What `namesOf` needs to name the training examples. */
export async function naming({ data }: QueryContext): Promise<Naming> {
  return { names: await data.names(), picked: data.dataset.picked };
}

export function photographNames({ data: { source } }: QueryContext): string[] {
  return source.kind === "images" ? source.images.map((image) => image.name) : [];
}
