/** The picture files of one reading, which are decided about together. */

import type { ExampleSource, Picture } from "../types.ts";
import type { Part } from "./array-data.ts";
import { labelDecision } from "./decisions.ts";
import type { Choices } from "./types.ts";

/** As for a stack in an array, pictures up to this size are examples already. */
const LARGEST_EXAMPLE_SIDE = 32;
/** Fewer small pictures are more likely icons or crops than a training set. */
const FEWEST_EXAMPLES = 20;

export function photographsPart(photographs: Picture[], choices: Choices): Part | null {
  const [first] = photographs;
  if (!first) return null;
  const { name, width, height, channels } = first;
  const isStack =
    Math.max(width, height) <= LARGEST_EXAMPLE_SIDE &&
    photographs.every(
      (other) => other.width === width && other.height === height && other.channels === channels,
    );
  const byRule = isStack && photographs.length >= FEWEST_EXAMPLES ? "examples" : "images";
  const content = (choices.content ?? byRule) === "examples" ? "examples" : "images";
  if (content === "examples" && !isStack) {
    const size = `${LARGEST_EXAMPLE_SIDE}×${LARGEST_EXAMPLE_SIDE}`;
    throw new Error(`To be examples, pictures must be all of one size and at most ${size}.`);
  }
  const decisions = [
    labelDecision("content", content, isStack ? ["images", "examples"] : ["images"]),
  ];
  if (content === "examples") return { name, source: asExamples(first, photographs), decisions };

  const whitened = choices.whitened ?? "no";
  const images = photographs.map((picture) => ({ ...picture, whitened: whitened === "yes" }));
  decisions.push(labelDecision("whitened", whitened, ["yes", "no"]));
  return { name, source: { kind: "images", images }, decisions };
}

function asExamples({ width, height, channels }: Picture, pictures: Picture[]): ExampleSource {
  const visible = width * height * channels;
  const values = new Float32Array(visible * pictures.length);
  for (const [at, { pixels }] of pictures.entries()) values.set(pixels, at * visible);
  const tile = { width, height, channels, order: "rows" } as const;
  return { kind: "examples", visible, count: pictures.length, values, scaling: "unit", tile };
}
