/** The autoencoder in plain loops and double precision. It shares no code with the product. */

const sigmoid = (z: number) => 1 / (1 + Math.exp(-z));
const list = <T>(length: number, entry: (index: number) => T) =>
  Array.from({ length }, (_, index) => entry(index));

export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const squares = (values) => total(Array.from(values, (value: number) => value * value));

export type PlainPass = ReturnType<typeof plainPass>;

/** Every step for every example. The gradient's matrices are indexed [unit][pixel]. */
export function plainPass(
  { visible: v, hidden: h, decoder, theta },
  values,
  { lambda, beta, rho },
) {
  const m = values.length / v;
  const W1 = list(h, (j) => list(v, (i) => theta[i * h + j]));
  const W2 = list(h, (j) => list(v, (i) => theta[h * v + j * v + i]));
  const [b1, b2] = [theta.slice(2 * h * v, 2 * h * v + h), theta.slice(2 * h * v + h)];
  const dot = (first, second) => total(first.map((value, at) => value * second[at]));

  const forward = list(m, (k) => {
    const x = list(v, (i) => values[k * v + i]);
    const z2 = list(h, (j) => dot(W1[j], x) + b1[j]);
    const a2 = z2.map(sigmoid);
    const z3 = list(v, (i) => a2.reduce((sum, a, j) => sum + a * W2[j][i], b2[i]));
    const a3 = decoder === "linear" ? z3 : z3.map(sigmoid);
    return { x, z2, a2, z3, a3, error: a3.map((value, i) => value - x[i]) };
  });
  const rhoHat = list(h, (j) => total(forward.map(({ a2 }) => a2[j])) / m);
  const examples = forward.map((step) => {
    const { a2, a3, error } = step;
    const delta3 = error.map((e, i) => (decoder === "linear" ? e : e * a3[i] * (1 - a3[i])));
    const push = rhoHat.map((q) => beta * ((1 - rho) / (1 - q) - rho / q));
    const delta2 = a2.map((a, j) => (dot(W2[j], delta3) + push[j]) * a * (1 - a));
    return { ...step, delta3, delta2 };
  });

  const mean = (share) => examples.reduce((sum, example) => sum + share(example), 0) / m;
  const kl = (q) => rho * Math.log(rho / q) + (1 - rho) * Math.log((1 - rho) / (1 - q));
  return {
    W1,
    W2,
    examples,
    rhoHat,
    reconstruction: mean(({ error }) => squares(error)) / 2,
    decay: (lambda / 2) * squares([...W1.flat(), ...W2.flat()]),
    sparsity: beta * total(rhoHat.map(kl)),
    gradient: () => ({
      W1: list(h, (j) => list(v, (i) => mean((e) => e.delta2[j] * e.x[i]) + lambda * W1[j][i])),
      W2: list(h, (j) => list(v, (i) => mean((e) => e.delta3[i] * e.a2[j]) + lambda * W2[j][i])),
      b1: list(h, (j) => mean((e) => e.delta2[j])),
      b2: list(v, (i) => mean((e) => e.delta3[i])),
    }),
  };
}
