/** The walk-through's words and numbers that depend only on the model's size and the data. */

import { formatCount, formatNumber } from "../../../lib/format.ts";
import type { Model } from "../../../lib/types.ts";
import type { TrainingData } from "../../run/messages.ts";
import { fillValues } from "../figures/slots.ts";
import type { Panel } from "../panel.ts";

export function describeShapes(panel: Panel): void {
  const { root } = panel;
  let shown = "";
  panel.live(root, async ({ model, data, inspect }) => {
    const values = { ...sizes(model, data), preparation: describePreparation(data) };
    const summary = JSON.stringify([values, model.decoder]);
    if (summary === shown) return;
    fillValues(root, values);
    for (const part of root.querySelectorAll<HTMLElement>("[data-decoder]")) {
      part.hidden = part.dataset.decoder !== model.decoder;
    }
    const { lengths, bound } = await inspect("layout");
    fillValues(root, { bound: formatNumber(bound, 2) });
    let end = 0;
    for (const [name, length] of Object.entries(lengths)) {
      fillValues(root, { [`${name} entries`]: `= θ(${end + 1}:${end + length})` });
      end += length;
    }
    shown = summary;
  });
}

function sizes(model: Model, { count: m, tile }: TrainingData): Record<string, string> {
  const { visible: v, hidden: h, theta } = model;
  const direction = tile.order === "columns" ? "column by column" : "row by row";
  return {
    v: formatCount(v),
    h: formatCount(h),
    m: formatCount(m),
    "v×m": `${v}×${m}`,
    "h×m": `${h}×${m}`,
    "h×v": `${h}×${v}`,
    "v×h": `${v}×${h}`,
    "v×1": `${v}×1`,
    "h×1": `${h}×1`,
    tile: `${tile.width}×${tile.height}`,
    order: tile.channels === 3 ? `${direction} and one colour after another` : direction,
    parameters: formatCount(theta.length),
    curvature: `${theta.length}×${theta.length}`,
  };
}

function describePreparation({ kind, preparation }: TrainingData): string {
  const { spectrum, divisor, clip, zca } = preparation;
  const sentences = [
    kind === "images" && "They are cut from the photographs at random places.",
    spectrum &&
      "Each photograph is whitened first, so that broad shading does not drown the fine detail.",
    divisor !== 1 && `Their values are divided by ${divisor}.`,
    clip !== null &&
      "Each patch loses its mean, and values are squeezed into 0.1 to 0.9, which a sigmoid can reach.",
    zca && "The mean patch is subtracted, and ZCA whitening evens out the variance that is left.",
  ];
  return sentences.filter(Boolean).join(" ");
}
