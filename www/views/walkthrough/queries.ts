/** What the walk-through asks of the inspector. This runs in its worker. */

import { checkGradient, fastCostAndGradient, initialTheta } from "../../../lib/model.ts";
import type { Model } from "../../../lib/types.ts";
import { blocksByUnit } from "../inspector/blocks.ts";
import {
  followExample,
  histogram,
  meanSquaredError,
  outerProduct,
  squaredNorm,
} from "../inspector/measurements.ts";
import { aboutZero, plate, unitPlate } from "../inspector/plates.ts";
import { type Subject, slice } from "../inspector/specimens.ts";

const WEIGHT_BINS = 41;

/** θ's four blocks. */
export function parameters({ model, units, specimens }: Subject) {
  const { W1, W2, b1, b2 } = blocksByUnit(model, model.theta);
  const { visible, tile } = specimens.dataset;
  const options = { flat: units.collapsed };
  return {
    W1: plate(W1, visible, tile, options),
    W2: plate(W2, visible, tile, options),
    b1: unitPlate(b1),
    b2: plate(b2, visible, tile),
  };
}

/** Every vector on one example's way forward and back. */
export async function passage(subject: Subject, index: number) {
  const { dataset, range } = subject.specimens;
  const steps = await follow(subject, index);
  const signed = (values: Float64Array) => plate(values, dataset.visible, dataset.tile);
  const within = (values: Float64Array, range: readonly [number, number]) =>
    plate(values, dataset.visible, dataset.tile, { range });
  const reach = (range[1] - range[0]) / 2;
  const steepest = subject.model.decoder === "linear" ? 1 : 0.25;
  return {
    squaredError: squaredNorm(steps.error),
    plates: {
      x: within(steps.x, range),
      column: plate(
        steps.x,
        dataset.visible,
        { width: dataset.visible, height: 1, channels: 1, order: "rows" },
        { range },
      ),
      z2: unitPlate(steps.z2),
      a2: unitPlate(steps.a2, [0, Math.max(...steps.a2)]),
      z3: signed(steps.z3),
      a3: within(steps.a3, range),
      error: within(steps.error, [-reach, reach]),
      outputSlope: within(steps.outputSlope, [0, steepest]),
      delta3: signed(steps.delta3),
      backward: unitPlate(steps.backward),
      push: unitPlate(steps.push),
      hiddenSlope: unitPlate(steps.hiddenSlope, [0, Math.max(...steps.hiddenSlope)]),
      delta2: unitPlate(steps.delta2),
    },
  };
}

/** The mean of ‖a3 − x‖² at this seed's random start. */
export async function startingError(subject: Subject): Promise<number> {
  return meanSquaredError(await randomStart(subject), subject.specimens.dataset);
}

export function weightSizes({ model }: Subject) {
  const size = model.visible * model.hidden;
  const weights = model.theta.subarray(0, 2 * size);
  const [low, high] = aboutZero(weights);
  return {
    encoder: squaredNorm(weights.subarray(0, size)),
    decoder: squaredNorm(weights.subarray(size)),
    low,
    high,
    counts: histogram(weights, low, high, WEIGHT_BINS),
  };
}

/** What one example adds to the two matrices' gradients, before the mean is taken. */
export async function gradientShare(subject: Subject, index: number) {
  const { x, a2, delta2, delta3 } = await follow(subject, index);
  return {
    shareW1: onOneScale(subject, outerProduct(delta2, x)),
    shareW2: onOneScale(subject, outerProduct(a2, delta3)),
  };
}

/** The gradient over all examples. */
export async function gradient(subject: Subject) {
  const { model, point, specimens } = subject;
  const { gradient } = await fastCostAndGradient(model, specimens.dataset, point);
  const { W1, W2, b1, b2 } = blocksByUnit(model, gradient);
  return {
    norm: Math.sqrt(squaredNorm(gradient)),
    plates: {
      gradW1: onOneScale(subject, W1),
      gradW2: onOneScale(subject, W2),
      gradb1: unitPlate(b1),
      gradb2: onOneScale(subject, b2),
    },
  };
}

export async function gradientCheck(subject: Subject, atStart: boolean) {
  const model = atStart ? await randomStart(subject) : subject.model;
  return checkGradient(model, subject.specimens.dataset, subject.point);
}

function follow({ model, point, units, specimens }: Subject, index: number) {
  return followExample(model, slice(specimens.dataset, index), point, units.rhoHat);
}

async function randomStart({ model, specimens }: Subject): Promise<Model> {
  return { ...model, theta: await initialTheta(model, specimens.settings.seed) };
}

function onOneScale({ specimens: { dataset } }: Subject, values: Float64Array) {
  return plate(values, dataset.visible, dataset.tile, { range: aboutZero(values) });
}
