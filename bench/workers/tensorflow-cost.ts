/**
 * The cost in TensorFlow.js. Examples are rows here, which makes θ's blocks row-major matrices as
 * they stand, and lets bias and sigmoid fuse into the products.
 */

import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { sum } from "d3-array";
import type { Problem } from "../problems.ts";
import type { Evaluate } from "./contestant.ts";

type Result = [cost: tf.Tensor, gradients: tf.Tensor[]];

export function automatic(problem: Problem): Evaluate {
  const x = exampleRows(problem);
  const costAndGradients = tf.valueAndGrads((w1, w2, b1, b2) => {
    const a2 = tf.sigmoid(tf.add(tf.matMul(x, w1), b1));
    const z3 = tf.add(tf.matMul(a2, w2), b2);
    const a3 = problem.shape.decoder === "sigmoid" ? tf.sigmoid(z3) : z3;
    return cost(problem, tf.sum(tf.squaredDifference(a3, x)), tf.mean(a2, 0), w1, w2);
  });
  return onBlocks(problem, (blocks) => {
    const { value, grads } = costAndGradients(blocks);
    return [value, grads];
  });
}

export function byHand(problem: Problem): Evaluate {
  const backpropagate = backpropagation(problem, exampleRows(problem));
  return onBlocks(problem, (blocks) => {
    const { gradients, error, rhoHat, ones } = backpropagate(blocks);
    const squaredError = tf.sum(tf.matMul(ones, tf.square(error)));
    return [cost(problem, squaredError, rhoHat, blocks[0], blocks[1]), gradients];
  });
}

/**
 * For a network that gives `x` from `inputs`. Sums over the examples are products with a row of
 * ones, and the transposed inputs are made once: both are faster.
 */
export function backpropagation(problem: Problem, x: tf.Tensor, inputs = x) {
  const { lambda, beta, rho } = problem.penalties;
  const [m] = x.shape;
  const transposed = tf.transpose(inputs);
  const ones = tf.ones([1, m]);
  const mean = (rows: tf.Tensor) => tf.reshape(tf.div(tf.matMul(ones, rows), m), [-1]);
  const slope = (a: tf.Tensor) => tf.sub(a, tf.square(a));
  const withDecay = (sum: tf.Tensor, w: tf.Tensor) => tf.add(tf.div(sum, m), tf.mul(w, lambda));

  return ([w1, w2, b1, b2]: tf.Tensor[]) => {
    const activation = problem.shape.decoder;
    const a2 = tf.fused.matMul({ a: inputs, b: w1, bias: b1, activation: "sigmoid" });
    const a3 = tf.fused.matMul({ a: a2, b: w2, bias: b2, activation });
    const rhoHat = mean(a2);
    const error = tf.sub(a3, x);
    const delta3 = activation === "sigmoid" ? tf.mul(error, slope(a3)) : error;
    const sparsity = tf.mul(tf.sub(tf.div(1 - rho, tf.sub(1, rhoHat)), tf.div(rho, rhoHat)), beta);
    const back = tf.fused.matMul({ a: delta3, b: tf.transpose(w2), bias: sparsity });
    const delta2 = tf.mul(back, slope(a2));
    const gradients = [
      withDecay(tf.matMul(transposed, delta2), w1),
      withDecay(tf.matMul(tf.transpose(a2), delta3), w2),
      mean(delta2),
      mean(delta3),
    ];
    return { gradients, error, rhoHat, ones };
  };
}

function cost(
  { penalties: { lambda, beta, rho }, examples }: Problem,
  squaredError: tf.Tensor,
  rhoHat: tf.Tensor,
  ...weights: tf.Tensor[]
): tf.Tensor {
  const part = (p: number, q: tf.Tensor) => tf.mul(tf.log(tf.div(p, q)), p);
  const kl = tf.add(part(rho, rhoHat), part(1 - rho, tf.sub(1, rhoHat)));
  return tf.addN([
    tf.div(squaredError, 2 * examples.count),
    ...weights.map((w) => tf.mul(tf.sum(tf.square(w)), lambda / 2)),
    tf.mul(tf.sum(kl), beta),
  ]);
}

export function exampleRows({ examples }: Problem): tf.Tensor {
  return tf.tensor2d(examples.values, [examples.count, examples.visible]);
}

/** W1, W2, b1 and b2. */
export function blocksOf({ shape }: Problem, theta: Float32Array | Float64Array): tf.Tensor[] {
  const { visible: v, hidden: h } = shape;
  const values = new Float32Array(theta);
  const starts = [0, v * h, 2 * v * h, 2 * v * h + h];
  return [[v, h], [h, v], [h], [v]].map((sizes, i) =>
    tf.tensor(values.subarray(starts[i], starts[i + 1]), sizes),
  );
}

/** The blocks one after another, as in θ. */
export function joined(blocks: tf.Tensor[]): Float32Array {
  const values = new Float32Array(sum(blocks, ({ size }) => size));
  let start = 0;
  for (const block of blocks) {
    values.set(block.dataSync(), start);
    start += block.size;
  }
  return values;
}

function onBlocks(problem: Problem, evaluate: (blocks: tf.Tensor[]) => Result): Evaluate {
  return (theta) =>
    tf.tidy(() => {
      const [value, gradients] = evaluate(blocksOf(problem, theta));
      return { cost: value.dataSync()[0], gradient: joined(gradients) };
    });
}
