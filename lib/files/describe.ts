/** The one line that says what data was taken for. */

import { formatCountOf } from "../format.ts";
import type { ExampleSource, ImageSource, Source } from "../types.ts";
import { DECISIONS } from "./decisions.ts";
import type { Decision } from "./types.ts";

export function describeData(source: Source, decisions: Decision[]): string {
  const decided = (name: Decision["name"]) => decisions.find((one) => one.name === name)?.value;
  const [variable, axis, labels] = [decided("variable"), decided("axis"), decided("labels")];
  const what = source.kind === "images" ? describeImages(source) : describeExamples(source);
  // Only a matrix has labels to decide about.
  const where = labels
    ? `one in each ${axis === "first" ? "row" : "column"}`
    : `along the ${axis} axis`;
  const parts = [
    variable ? `${what} from ${variable}` : what,
    axis && decided("content") !== "colour" && where,
    labels && labels !== "none" && "without their index or label",
    ...(source.kind === "images"
      ? [whitening(source)]
      : [
          `pixels ${DECISIONS.order.values[source.tile.order]}`,
          DECISIONS.scaling.values[source.scaling],
        ]),
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function describeImages({ images }: ImageSource): string {
  const sizes = [...new Set(images.map(({ width, height }) => `${width}×${height}`))];
  const noun = images.every(({ channels }) => channels === 3) ? "colour image" : "image";
  return `${formatCountOf(images.length, noun)} of ${sizes.length === 1 ? sizes[0] : "several sizes"}`;
}

function describeExamples({ count, visible, tile }: ExampleSource): string {
  const { width, height, channels } = tile;
  const noun = channels === 3 ? "colour example" : "example";
  const picture = width * height * channels === visible ? ` (${width}×${height})` : "";
  return `${formatCountOf(count, noun)} of ${formatCountOf(visible, "value")}${picture}`;
}

function whitening({ images }: ImageSource): string {
  const whitened = images.filter((image) => image.whitened).length;
  const { yes, no } = DECISIONS.whitened.values;
  if (whitened === 0) return no;
  return whitened === images.length ? yes : `${whitened} of them ${yes}`;
}
