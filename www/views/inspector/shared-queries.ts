/** The queries that several views make. */

import { maxIndex, range, variance } from "d3-array";
import { filterWeights } from "../../../lib/tiles.ts";
import { type Plate, plate } from "./plates.ts";
import { type Subject, slice } from "./specimens.ts";

const GALLERY = { count: 36, columns: 9 };

/** The first examples, and which of them has the most contrast. */
export function gallery({ specimens }: Subject) {
  const { dataset } = specimens;
  const { values, visible, count } = slice(dataset, 0, GALLERY.count);
  const options = { range: specimens.range, columns: GALLERY.columns };
  return {
    plate: plate(values, visible, dataset.tile, options),
    liveliest: maxIndex(range(count), (index) => variance(slice(dataset, index).values) ?? 0),
  };
}

export function example({ specimens }: Subject, index: number): Plate {
  const { dataset, range } = specimens;
  return plate(slice(dataset, index).values, dataset.visible, dataset.tile, { range });
}

/** As on the first screen. */
export function filters({ model, units, specimens }: Subject): Plate {
  const { preparation, tile } = specimens.dataset;
  return plate(filterWeights(model, preparation), model.visible, tile, { flat: units.collapsed });
}

export function photographNames({ specimens: { source } }: Subject): string[] {
  return source.kind === "images" ? source.images.map((image) => image.name) : [];
}
