/** The time of one evaluation of cost and gradient, ours against the peers' and the limit. */

import type { WorkerClient } from "../../lib/worker/client.ts";
import { type Figure, interleavedMedians } from "../figures.ts";
import { exercise, type Problem } from "../problems.ts";
import type { Contestant, Evaluation } from "../workers/contestant.ts";
import { limit, ndarray, ours, THREAD_COUNTS, tensorflow } from "./entrants.ts";

type Entrants = Record<string, WorkerClient<Contestant>>;

/** The peers sum in f32, which costs them some digits. */
const AGREEMENT = 1e-3;
/** Each timing repeats the evaluation for about this long. */
const TIMING_MS = 60;
const WARM_UP_MS = 500;

const byHand = (threads: number) => `TensorFlow.js by hand, threads: ${threads}`;

export async function evaluation(): Promise<Figure[]> {
  const { times, figures } = await race(await exercise(), 21);
  const tensorFlow = Math.min(...THREAD_COUNTS.map((threads) => times[byHand(threads)]));
  return [
    ...figures,
    {
      name: "simd128 against ndarray f32",
      value: times["ndarray f32"] / times["ours, simd128"],
      unit: "×",
      target: { atLeast: 2 },
    },
    {
      name: "simd128 against TensorFlow.js by hand",
      value: tensorFlow / times["ours, simd128"],
      unit: "×",
      target: { atLeast: 3 },
    },
    {
      name: "relaxed against TensorFlow.js by hand",
      value: tensorFlow / times["ours, relaxed"],
      unit: "×",
      target: { atLeast: 4.5 },
    },
    {
      name: "simd128, share of the limit",
      value: (100 * times["limit, simd128"]) / times["ours, simd128"],
      unit: "%",
      target: { atLeast: 75 },
    },
  ];
}

export async function largeEvaluations(): Promise<Figure[]> {
  const maker = await ours("simd128");
  const problems = [
    await maker.call.preset("digits"),
    await maker.call.preset("colour", { hidden: 400 }),
  ];
  maker.stop();
  const figures: Figure[] = [];
  for (const problem of problems) figures.push(...(await race(problem, 5)).figures);
  return figures;
}

async function race(problem: Problem, rounds: number) {
  const own: Entrants = {
    "ours, simd128": await ours("simd128"),
    "ours, relaxed": await ours("relaxed"),
  };
  const peers: Entrants = { "ndarray f32": await ndarray() };
  for (const threads of THREAD_COUNTS) {
    peers[byHand(threads)] = await tensorflow("byHand", threads);
    peers[`TensorFlow.js automatic, threads: ${threads}`] = await tensorflow("automatic", threads);
  }
  const limits = {
    "limit, simd128": await limit("simd128"),
    "limit, relaxed": await limit("relaxed"),
  };
  const all = Object.entries({ ...own, ...peers, ...limits });

  const timers = [];
  for (const [, { call }] of all) {
    await call.take(problem);
    let ms = 0;
    for (let spent = 0; spent < WARM_UP_MS; spent += ms) ms = await call.time(1);
    timers.push(() => call.time(Math.ceil(TIMING_MS / ms)));
  }
  const expected = await own["ours, simd128"].call.evaluate();
  for (const [name, { call }] of Object.entries({ ...own, ...peers })) {
    checkAgreement(name, await call.evaluate(), expected);
  }

  const medians = await interleavedMedians(rounds, timers);
  for (const [, entrant] of all) entrant.stop();
  const times = Object.fromEntries(all.map(([name], index) => [name, medians[index]]));
  const size = `${problem.shape.visible} → ${problem.shape.hidden}`;
  return {
    times,
    figures: all.map(
      ([name]): Figure => ({ name: `${size}: ${name}`, value: times[name], unit: "ms" }),
    ),
  };
}

function checkAgreement(name: string, actual: Evaluation, expected: Evaluation): void {
  let [gap, size] = [0, 0];
  for (const [i, slope] of expected.gradient.entries()) {
    gap += (actual.gradient[i] - slope) ** 2;
    size += slope ** 2;
  }
  const error = Math.max(Math.abs(actual.cost / expected.cost - 1), Math.sqrt(gap / size));
  if (!(error < AGREEMENT))
    throw new Error(`${name} computes something else: it is off by ${error}.`);
}
