/** What a run is about, as far as that decides how its units are shown. */

import type { TrainingData } from "../run/messages.ts";

/** Beyond this, a mosaic's tiles are too small to see or to pick. */
const MOST_TILES = 1024;

/** The values of the words and of the planted set are no pixels, so their tiles would say nothing. */
export type Subject = "words" | "planted" | "tiles";

export function subjectOf({ source }: Pick<TrainingData, "source">): Subject {
  const preset = source.origin === "preset" ? source.preset : null;
  return preset === "words" || preset === "planted" ? preset : "tiles";
}

export function fitsMosaic(data: TrainingData): boolean {
  return subjectOf(data) === "tiles" && data.settings.hidden <= MOST_TILES;
}
