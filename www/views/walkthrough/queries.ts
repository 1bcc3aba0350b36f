/** What the walk-through asks of the inspector. This runs in its worker. */

import { sliceExamples } from "../../../lib/model.ts";
import type { Model } from "../../../lib/types.ts";
import type { QueryContext } from "../inspector/inspected-data.ts";
import { histogram, outerProduct, squaredNorm } from "../inspector/measurements.ts";
import { aboutZero, mosaic, unitMosaic } from "../inspector/mosaics.ts";

const WEIGHT_BINS = 41;

/** θ's four blocks. */
export function parameters({ model, units, data, engine }: QueryContext) {
  const { W1, W2, b1, b2 } = engine.blocksByUnit(model);
  const { visible, tile } = data.dataset;
  const options = { flat: units.collapsed };
  return {
    W1: mosaic(W1, visible, tile, options),
    W2: mosaic(W2, visible, tile, options),
    b1: unitMosaic(b1),
    b2: mosaic(b2, visible, tile),
  };
}

/** Every vector on one example's way forward and back. */
export function passage(context: QueryContext, index: number) {
  const { dataset, range } = context.data;
  const steps = follow(context, index);
  const signed = (values: Float64Array) => mosaic(values, dataset.visible, dataset.tile);
  const within = (values: Float64Array, range: readonly [number, number]) =>
    mosaic(values, dataset.visible, dataset.tile, { range });
  const reach = (range[1] - range[0]) / 2;
  const steepest = context.model.decoder === "linear" ? 1 : 0.25;
  return {
    squaredError: squaredNorm(steps.error),
    mosaics: {
      x: within(steps.x, range),
      column: mosaic(
        steps.x,
        dataset.visible,
        { width: dataset.visible, height: 1, channels: 1, order: "rows" },
        { range },
      ),
      z2: unitMosaic(steps.z2),
      a2: unitMosaic(steps.a2, [0, Math.max(...steps.a2)]),
      z3: signed(steps.z3),
      a3: within(steps.a3, range),
      error: within(steps.error, [-reach, reach]),
      outputSlope: within(steps.outputSlope, [0, steepest]),
      delta3: signed(steps.delta3),
      backward: unitMosaic(steps.backward),
      push: unitMosaic(steps.push),
      hiddenSlope: unitMosaic(steps.hiddenSlope, [0, Math.max(...steps.hiddenSlope)]),
      delta2: unitMosaic(steps.delta2),
    },
  };
}

/** The mean of ‖a3 − x‖² at this seed's random start. */
export function startingError(context: QueryContext): number {
  return context.engine.meanSquaredError(randomStart(context), context.data.dataset);
}

/** The number of entries in each block of θ, and the bound on a fresh weight. */
export function layout({ model, engine }: QueryContext) {
  const { W1, W2, b1, b2 } = engine.blocksByUnit(model);
  const lengths = { W1: W1.length, W2: W2.length, b1: b1.length, b2: b2.length };
  return { lengths, bound: engine.initialBound(model) };
}

export function weightSizes({ model, engine }: QueryContext) {
  const { W1, W2 } = engine.blocksByUnit(model);
  const weights = new Float64Array(W1.length + W2.length);
  weights.set(W1);
  weights.set(W2, W1.length);
  const [low, high] = aboutZero(weights);
  return {
    encoder: squaredNorm(W1),
    decoder: squaredNorm(W2),
    low,
    high,
    counts: histogram(weights, low, high, WEIGHT_BINS),
  };
}

/** What one example adds to the two matrices' gradients, before the mean is taken. */
export function gradientShare(context: QueryContext, index: number) {
  const { x, a2, delta2, delta3 } = follow(context, index);
  return {
    shareW1: onOneScale(context, outerProduct(delta2, x)),
    shareW2: onOneScale(context, outerProduct(a2, delta3)),
  };
}

/** The gradient over all examples. */
export function gradient(context: QueryContext) {
  const { model, point, data, engine } = context;
  const { gradient } = engine.costAndGradient(model, data.dataset, point, true);
  const { W1, W2, b1, b2 } = engine.blocksByUnit({ ...model, theta: gradient });
  return {
    norm: Math.sqrt(squaredNorm(gradient)),
    mosaics: {
      gradW1: onOneScale(context, W1),
      gradW2: onOneScale(context, W2),
      gradb1: unitMosaic(b1),
      gradb2: onOneScale(context, b2),
    },
  };
}

export function gradientCheck(context: QueryContext, atStart: boolean) {
  const model = atStart ? randomStart(context) : context.model;
  return context.engine.checkGradient(model, context.data.dataset, context.point);
}

/** One example's way forward and back, under the ρ̂ of all examples. */
export function follow({ model, point, units, data, engine }: QueryContext, index: number) {
  const example = sliceExamples(data.dataset, index);
  const steps = engine.traceExample(model, example, point, units.rhoHat);
  const x = Float64Array.from(example.values);
  return { ...steps, x, error: steps.a3.map((value, at) => value - x[at]) };
}

function randomStart({ model, data, engine }: QueryContext): Model {
  return { ...model, theta: engine.initialTheta(model, data.settings.seed) };
}

function onOneScale({ data: { dataset } }: QueryContext, values: Float64Array) {
  return mosaic(values, dataset.visible, dataset.tile, { range: aboutZero(values) });
}
