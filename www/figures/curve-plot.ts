/** Drawing the cost: the total above, on an axis fitted to it, and its terms below, from 0. */

import { ticks } from "d3-array";
import { clamp } from "../../lib/clamp.ts";
import { formatCount, formatNumber } from "../../lib/format.ts";
import { differ, penaltiesOf } from "../../lib/settings.ts";
import type { Cost, HistoryPoint, Sparsity } from "../../lib/types.ts";
import { type Surface, token } from "../shared/canvas.ts";
import { costRange, costTicks } from "./curve-scale.ts";

export interface Stroke {
  colour: string;
  width: number;
  dash: number[];
}

/** Dashes tell the lines apart where colour cannot. */
export const STROKES: Record<keyof Cost | "estimate" | "pinned", Stroke> = {
  total: { colour: "ink", width: 2.25, dash: [] },
  estimate: { colour: "muted", width: 1.25, dash: [] },
  reconstruction: { colour: "reconstruction", width: 1.5, dash: [] },
  decay: { colour: "decay", width: 1.75, dash: [7, 3] },
  sparsity: { colour: "sparsity", width: 2, dash: [2, 2.5] },
  pinned: { colour: "line-strong", width: 1.75, dash: [4, 4] },
};

export type Term = Exclude<keyof Cost, "total">;

/** The terms of each model's cost, by name. A single one is drawn in the total's place. */
export const TERMS: Record<Sparsity, Partial<Record<Term, string>>> = {
  kl: { reconstruction: "squared error", decay: "weight decay", sparsity: "sparsity" },
  topk: { reconstruction: "unexplained share" },
  l1: { reconstruction: "unexplained share", sparsity: "sparsity" },
};

export interface Plot {
  sparsity: Sparsity;
  history: readonly HistoryPoint[];
  pinned: readonly HistoryPoint[];
  shown: HistoryPoint;
  replaying: boolean;
}

interface Panel {
  top: number;
  bottom: number;
  y(cost: number): number;
}

/** A young run grows into this many iterations instead of being stretched. */
const LEAST_ITERATIONS = 60;
const TOTAL_SHARE = 0.6;

/** Returns the function that gives the iteration at a horizontal position. */
export function drawPlot(surface: Surface, plot: Plot): (x: number) => number {
  const { context, width, height } = surface;
  const { sparsity, history, pinned, shown } = plot;
  const terms = Object.keys(TERMS[sparsity]) as Term[];
  const isSum = terms.length > 1;
  // A dictionary's curve is estimates all the way, so no stretch of it needs a thinner line.
  const isEstimated = sparsity !== "kl";
  const em = 0.75 * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  context.font = `${em}px ${token("font-text")}`;

  const [left, right, top, bottom] = [3.6 * em, width - em, 1.8 * em, height - 1.6 * em];
  const ends = [history, pinned].map((points) => points.at(-1)?.iteration ?? 0);
  const iterations = Math.max(LEAST_ITERATIONS, ...ends);
  const x = (iteration: number) => left + ((right - left) * iteration) / iterations;

  const changes = history.filter((point, index) => isChange(point, history[index - 1]));
  const [low, high] = costRange([history, pinned], shown.total, sparsity);
  // The row beneath it holds the notes, where the curve cannot cross them.
  const split = isSum ? top + (bottom - top) * TOTAL_SHARE : bottom - em;
  const upper = panel(top, split - 0.6 * em, (cost) => Math.log(cost / low) / Math.log(high / low));
  const lower = panel(split + 1.2 * em, bottom, (cost) => cost / high);

  function grid({ y }: Panel, values: number[]): void {
    context.textAlign = "right";
    context.textBaseline = "middle";
    let previous = Number.POSITIVE_INFINITY;
    for (const value of values) {
      // On a low canvas the labels would run into each other.
      if (previous - y(value) < 1.1 * em) continue;
      previous = y(value);
      context.fillStyle = token("line");
      context.fillRect(left, Math.round(y(value)), right - left, 1);
      context.fillStyle = token("muted");
      context.fillText(formatNumber(value), left - 0.5 * em, y(value));
    }
  }

  function iterationAxis(): void {
    context.textBaseline = "bottom";
    context.fillText("iteration", right, height);
    context.textAlign = "center";
    for (const tick of ticks(0, iterations, (right - left) / (8 * em))) {
      if (x(tick) < right - 6 * em) context.fillText(formatCount(tick), x(tick), height);
    }
  }

  function changeMarks(): void {
    let previous = Number.NEGATIVE_INFINITY;
    for (const { iteration } of changes) {
      const at = Math.round(x(iteration));
      if (at === previous) continue;
      previous = at;
      context.globalAlpha = 0.18;
      context.fillRect(at, top, 1, bottom - top);
      context.globalAlpha = 1;
      context.fill(new Path2D(`M${at - 3} ${top - 6}h7l-3.5 6z`));
    }
  }

  /** A change of settings lifts the pen: that jump was no step. `isDrawn` picks among the steps. */
  function line(
    area: Panel,
    points: readonly HistoryPoint[],
    term: keyof Cost,
    style: Stroke,
    isDrawn = (_index: number) => true,
  ) {
    const isJoined = (index: number) => points[index]?.event === "step" && isDrawn(index);
    context.save();
    context.beginPath();
    context.rect(0, area.top, width, area.bottom - area.top + style.width);
    context.clip();
    context.beginPath();
    let drawn = Number.NEGATIVE_INFINITY;
    for (const [index, point] of points.entries()) {
      // Dashes are slow on lines that reach far outside the canvas.
      const [at, level] = [x(point.iteration), clamp(area.y(point[term]), -height, 2 * height)];
      if (!isJoined(index)) context.moveTo(at, level);
      else if (at - drawn >= 1 || !isJoined(index + 1)) context.lineTo(at, level);
      else continue;
      drawn = at;
    }
    applyStroke(context, style);
    context.stroke();
    context.restore();
  }

  /** Says where a stretch ended that lies beneath the axis, if its gap has room for that. */
  function dips(): void {
    context.textBaseline = "bottom";
    context.textAlign = "center";
    let start = left;
    for (const [index, { event, iteration, total }] of history.entries()) {
      if (event !== "step") start = x(iteration);
      const ended = history[index + 1]?.event === "change";
      if (!ended || total >= low || x(iteration) - start < 4.5 * em) continue;
      context.fillText(
        `↓ ${formatNumber(total, 2)}`,
        (start + x(iteration)) / 2,
        upper.bottom - em,
      );
    }
  }

  function cursor(): void {
    const at = x(shown.iteration);
    context.fillStyle = token("accent");
    if (plot.replaying) context.fillRect(at - 0.75, top, 1.5, bottom - top);
    context.beginPath();
    context.arc(at, clamp(upper.y(shown.total), top, upper.bottom), 0.36 * em, 0, 2 * Math.PI);
    context.fill();
  }

  function titles(): void {
    const { total: first } = history[0];
    const fall = first > high ? `, down from ${formatNumber(first)}` : "";
    context.textBaseline = "bottom";
    context.textAlign = "left";
    context.fillText(`${isSum ? "total" : "cost"}${fall}`, left, top - 0.6 * em);
    if (isSum) context.fillText("its terms", left, lower.top - 0.1 * em);
    context.textAlign = "right";
    const notes = [
      history.some(({ estimate }) => estimate) &&
        (isEstimated ? "≈ estimates" : "thin: ≈ estimates"),
      changes.length > 0 && "▾ new settings",
    ];
    context.fillText(notes.filter(Boolean).join("   "), right, lower.top - 0.1 * em);
  }

  const tickCount = ({ top, bottom }: Panel) => Math.max(2, (bottom - top) / (2.6 * em));
  grid(upper, costTicks([low, high], tickCount(upper)));
  if (isSum) grid(lower, ticks(0, high, tickCount(lower)));
  iterationAxis();
  titles();
  changeMarks();
  dips();
  line(upper, pinned, "total", STROKES.pinned);
  const isEstimate = (index: number) => !!(history[index].estimate || history[index - 1]?.estimate);
  const isThin = (index: number) => !isEstimated && isEstimate(index);
  line(upper, history, "total", STROKES.estimate, isThin);
  if (isSum) line(upper, history, "total", STROKES.total, (index) => !isThin(index));
  for (const term of terms) line(isSum ? lower : upper, history, term, STROKES[term]);
  cursor();
  return (position) => ((position - left) / (right - left)) * iterations;
}

/** A run that goes on from an estimate also jumps, to the exact cost, but has no new settings. */
function isChange(point: HistoryPoint, before?: HistoryPoint): boolean {
  return (
    point.event === "change" &&
    (!before?.estimate || differ(penaltiesOf(before), penaltiesOf(point), "training"))
  );
}

export function applyStroke(context: CanvasRenderingContext2D, style: Stroke): void {
  context.strokeStyle = token(style.colour);
  context.lineWidth = style.width;
  context.lineJoin = "round";
  context.setLineDash(style.dash);
}

function panel(top: number, bottom: number, share: (cost: number) => number): Panel {
  return { top, bottom, y: (cost) => bottom - (bottom - top) * share(cost) };
}
