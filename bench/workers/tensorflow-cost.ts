/**
 * The cost in TensorFlow.js. Examples are rows here, which makes θ's blocks row-major matrices as
 * they stand, and lets bias and sigmoid fuse into the products.
 */

import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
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

/** Sums over the examples are products with a row of ones, and xᵀ is made once: both are faster. */
export function byHand(problem: Problem): Evaluate {
  const { lambda, beta, rho } = problem.penalties;
  const m = problem.examples.count;
  const x = exampleRows(problem);
  const xT = tf.transpose(x);
  const ones = tf.ones([1, m]);
  const mean = (rows: tf.Tensor) => tf.reshape(tf.div(tf.matMul(ones, rows), m), [-1]);
  const slope = (a: tf.Tensor) => tf.sub(a, tf.square(a));
  const withDecay = (sum: tf.Tensor, w: tf.Tensor) => tf.add(tf.div(sum, m), tf.mul(w, lambda));

  return onBlocks(problem, ([w1, w2, b1, b2]) => {
    const activation = problem.shape.decoder;
    const a2 = tf.fused.matMul({ a: x, b: w1, bias: b1, activation: "sigmoid" });
    const a3 = tf.fused.matMul({ a: a2, b: w2, bias: b2, activation });
    const rhoHat = mean(a2);
    const error = tf.sub(a3, x);
    const delta3 = activation === "sigmoid" ? tf.mul(error, slope(a3)) : error;
    const sparsity = tf.mul(tf.sub(tf.div(1 - rho, tf.sub(1, rhoHat)), tf.div(rho, rhoHat)), beta);
    const back = tf.fused.matMul({ a: delta3, b: tf.transpose(w2), bias: sparsity });
    const delta2 = tf.mul(back, slope(a2));
    const squaredError = tf.sum(tf.matMul(ones, tf.square(error)));
    return [
      cost(problem, squaredError, rhoHat, w1, w2),
      [
        withDecay(tf.matMul(xT, delta2), w1),
        withDecay(tf.matMul(tf.transpose(a2), delta3), w2),
        mean(delta2),
        mean(delta3),
      ],
    ];
  });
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

function exampleRows({ examples }: Problem): tf.Tensor {
  return tf.tensor2d(examples.values, [examples.count, examples.visible]);
}

function onBlocks({ shape }: Problem, evaluate: (blocks: tf.Tensor[]) => Result): Evaluate {
  const { visible: v, hidden: h } = shape;
  return (theta) => {
    const gradient = new Float32Array(theta.length);
    const total = tf.tidy(() => {
      const values = new Float32Array(theta);
      const starts = [0, v * h, 2 * v * h, 2 * v * h + h];
      const blocks = [[v, h], [h, v], [h], [v]].map((sizes, i) =>
        tf.tensor(values.subarray(starts[i], starts[i + 1]), sizes),
      );
      const [value, gradients] = evaluate(blocks);
      for (const [i, block] of gradients.entries()) gradient.set(block.dataSync(), starts[i]);
      return value.dataSync()[0];
    });
    return { cost: total, gradient };
  };
}
