/** From what each file gave to one source. */

import type { ExampleSource, Picture, Source } from "../types.ts";
import type { Part } from "./array-data.ts";
import { describeData } from "./describe.ts";
import { aboutFile } from "./module.ts";
import type { DataReading } from "./types.ts";

/**
 * The largest part sets the kind of data, so that a small table of labels cannot displace the
 * images beside it. `passOver` hears of all that is left out.
 */
export function combine(
  parts: Part[],
  patch: number,
  passOver: (sentence: string) => void,
): DataReading | null {
  const keepUnless = (name: string, flaw: string | null) => {
    if (flaw) passOver(aboutFile(name, flaw));
    return !flaw;
  };
  const usable = parts
    .map(({ source, ...part }): Part => {
      if (source.kind === "examples") return { ...part, source };
      const images = source.images.filter((image) =>
        keepUnless(image.name, whyUnusable(image, patch)),
      );
      return { ...part, source: { ...source, images } };
    })
    .filter(({ source }) => valueCount(source) > 0);
  const [largest] = [...usable].sort((a, b) => valueCount(b.source) - valueCount(a.source));
  if (!largest) return null;

  const alike = usable.filter((part) => keepUnless(part.name, whyMisfit(part, largest)));
  const images = alike.flatMap(({ source }) => (source.kind === "images" ? source.images : []));
  const sets = alike.flatMap(({ source }) => (source.kind === "examples" ? [source] : []));
  const { decisions } = largest;
  const source =
    largest.source.kind === "images" ? { ...largest.source, images } : joined(largest.source, sets);
  return { source, description: describeData(source, decisions), decisions };
}

export function valueCount(source: Source): number {
  if (source.kind === "examples") return source.values.length;
  return source.images.reduce((sum, { pixels }) => sum + pixels.length, 0);
}

function whyMisfit({ source }: Part, { name, source: other }: Part): string | null {
  if (source.kind !== other.kind) {
    return `it holds ${source.kind}, while ${name} holds ${other.kind}`;
  }
  if (source.kind === "images" || other.kind === "images") return null;
  const differences = {
    size: source.visible !== other.visible || source.tile.width !== other.tile.width,
    scaling: source.scaling !== other.scaling,
    "pixel order": source.tile.order !== other.tile.order,
  };
  const [difference] = Object.entries(differences).find(([, differs]) => differs) ?? [];
  return difference ? `its examples differ in ${difference} from those of ${name}` : null;
}

function whyUnusable({ width, height, pixels }: Picture, patch: number): string | null {
  if (Math.min(width, height) < patch) {
    return `at ${width}×${height} it is smaller than a patch of ${patch}×${patch}`;
  }
  const area = width * height;
  const isFlat = pixels.every((value, at) => value === pixels[at - (at % area)]);
  return isFlat ? "it has no contrast" : null;
}

function joined(first: ExampleSource, sets: ExampleSource[]): ExampleSource {
  if (sets.length === 1) return first;
  const count = sets.reduce((sum, set) => sum + set.count, 0);
  const values = new Float32Array(count * first.visible);
  let filled = 0;
  for (const set of sets) {
    values.set(set.values, filled);
    filled += set.values.length;
  }
  return { ...first, count, values };
}
