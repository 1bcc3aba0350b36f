/** Top-k and L1 in plain loops and double precision. It shares no code with the product. */

const list = <T>(length: number, entry: (index: number) => T) =>
  Array.from({ length }, (_, index) => entry(index));

export function dot(first, second): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += first[at] * second[at];
  return sum;
}

export const cosine = (first, second) =>
  dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second));

/** Places in `values`, from the largest value down. */
export const descending = (values): number[] =>
  [...values.keys()].sort((first, second) => values[second] - values[first]);

export const rowsOf = ({ visible, count, values }): number[][] =>
  list(count, (row) => [...values.subarray(row * visible, (row + 1) * visible)]);

export function plainDictionary({ visible: v, hidden: h, sparsity, k, theta }) {
  const W1 = list(h, (j) => list(v, (i) => theta[i * h + j]));
  const W2 = list(h, (j) => list(v, (i) => theta[h * v + j * v + i]));
  const [b1, b2] = [theta.slice(2 * h * v, 2 * h * v + h), theta.slice(2 * h * v + h)];
  return {
    W2,
    encode(x: number[]): number[] {
      const centred = x.map((value, i) => value - b2[i]);
      const a2 = W1.map((weights, j) => Math.max(0, dot(weights, centred) + b1[j]));
      const least = sparsity === "topk" ? Float64Array.from(a2).sort().at(-k) : 0;
      return a2.map((value) => (value >= least ? value : 0));
    },
    decode: (a2: number[]) => list(v, (i) => a2.reduce((sum, a, j) => sum + a * W2[j][i], b2[i])),
  };
}
