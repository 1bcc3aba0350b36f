/** From what each file gave to one source. */

import type { ExampleSource, Picture } from "../types.ts";
import type { Part } from "./array-data.ts";
import { describeData } from "./describe.ts";
import { aboutFile } from "./module.ts";
import type { DataReading } from "./types.ts";

/** The first usable part sets the kind of data. `passOver` hears of all that is left out. */
export function combine(
  parts: Part[],
  patch: number,
  passOver: (sentence: string) => void,
): DataReading | null {
  let first: Part | undefined;
  const images: Picture[] = [];
  const sets: ExampleSource[] = [];
  for (const part of parts) {
    const { name, source } = part;
    const misfit = first && whyMisfit(part, first);
    if (misfit) {
      passOver(aboutFile(name, misfit));
    } else if (source.kind === "examples") {
      sets.push(source);
    } else {
      for (const image of source.images) {
        const flaw = whyUnusable(image, patch);
        if (flaw) passOver(aboutFile(image.name, flaw));
        else images.push(image);
      }
    }
    if (images.length + sets.length > 0) first ??= part;
  }
  if (!first) return null;
  const source =
    first.source.kind === "images" ? { ...first.source, images } : joined(first.source, sets);
  return { source, description: describeData(source, first.decisions), decisions: first.decisions };
}

function whyMisfit({ source }: Part, first: Part): string | null {
  const other = first.source;
  if (source.kind !== other.kind)
    return `it holds ${source.kind}, while ${first.name} holds ${other.kind}`;
  if (source.kind === "images" || other.kind === "images") return null;
  const differences = {
    size: source.visible !== other.visible || source.tile.width !== other.tile.width,
    scaling: source.scaling !== other.scaling,
    "pixel order": source.tile.order !== other.tile.order,
  };
  const [difference] = Object.entries(differences).find(([, differs]) => differs) ?? [];
  return difference ? `its examples differ in ${difference} from those of ${first.name}` : null;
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
