/**
 * Adam on TensorFlow.js by hand. It gets what helps ours most: centred inputs, biases that start
 * near their end, and a rate that falls to nothing.
 */

import * as tf from "@tensorflow/tfjs-core";
import type { Problem } from "../problems.ts";
import { backpropagation, blocksOf, exampleRows, joined } from "./tensorflow-cost.ts";

export interface Adam {
  passes: number;
  /** It divides the number of examples. */
  batch: number;
  rate: number;
}

const [MOMENTUM, MEMORY, EPSILON] = [0.9, 0.99, 1e-8];
const FALLING_SHARE = 0.7;

/** Gives the last θ, for a sigmoid decoder. */
export function adam(problem: Problem, { passes, batch, rate }: Adam): Float64Array {
  const logit = (a: tf.TensorLike | tf.Tensor) => tf.log(tf.div(a, tf.sub(1, a)));
  return Float64Array.from(
    tf.tidy(() => {
      const x = exampleRows(problem);
      const mean = tf.mean(x, 0, true);
      const batches = tf
        .split(x, problem.examples.count / batch)
        .map((rows) => backpropagation(problem, rows, tf.sub(rows, mean)));
      const [w1, w2, zeros] = blocksOf(problem, problem.theta);
      const b1 = tf.add(zeros, logit(problem.penalties.rho));
      const b2 = logit(tf.clipByValue(tf.squeeze(mean), 0.01, 0.99));
      const theta = joined([w1, w2, b1, b2]);

      // One loop over typed arrays is faster than the dozen operations of its own Adam.
      const [velocity, power] = [new Float32Array(theta.length), new Float32Array(theta.length)];
      const steps = passes * batches.length;
      for (let step = 1; step <= steps; step++) {
        const backpropagate = batches[step % batches.length];
        const slopes = tf.tidy(() => joined(backpropagate(blocksOf(problem, theta)).gradients));
        const unbiasing = Math.sqrt(1 - MEMORY ** step) / (1 - MOMENTUM ** step);
        const pace = rate * unbiasing * Math.min(1, (1 - (step - 1) / steps) / FALLING_SHARE);
        for (let i = 0; i < theta.length; i++) {
          velocity[i] += (1 - MOMENTUM) * (slopes[i] - velocity[i]);
          power[i] += (1 - MEMORY) * (slopes[i] * slopes[i] - power[i]);
          theta[i] -= (pace * velocity[i]) / (Math.sqrt(power[i]) + EPSILON);
        }
      }
      const end = blocksOf(problem, theta);
      end[2] = tf.sub(end[2], tf.squeeze(tf.matMul(mean, end[0])));
      return joined(end);
    }),
  );
}
