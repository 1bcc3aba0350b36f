/** How training grows with workers and with examples. */

import { type Figure, interleavedMedians } from "../figures.ts";
import { exercise, type Problem } from "../problems.ts";
import { ours } from "./entrants.ts";

export async function workers(): Promise<Figure[]> {
  const teams = [await ours("relaxed"), await ours("relaxed")];
  const problem = await teams[0].call.preset("digits");
  for (const [index, { call }] of teams.entries()) {
    await call.hold(problem, index + 1);
    // The optimiser's share of the time is greatest once its memory is full.
    await call.goOn(24);
  }
  const [one, two] = await interleavedMedians(
    5,
    teams.map(
      ({ call }) =>
        () =>
          call.goOn(8),
    ),
  );
  for (const team of teams) team.stop();
  return [
    { name: "one worker", value: one, unit: "ms" },
    { name: "two workers", value: two, unit: "ms" },
    { name: "two against one", value: one / two, unit: "×", target: { atLeast: 1.6 } },
  ];
}

export async function examples(): Promise<Figure[]> {
  const problems = [await exercise(0, 1), await exercise(0, 10)];
  const entrants = [await ours("relaxed"), await ours("relaxed")];
  const bytes: number[] = [];
  for (const [index, { call }] of entrants.entries()) {
    await call.hold(problems[index], 1);
    await call.goOn(30);
    // The caller's own copy of the examples counts too.
    bytes.push((await call.wasmBytes()) + problems[index].examples.values.byteLength);
    await call.take(problems[index]);
  }
  const [small, large] = await interleavedMedians(
    21,
    entrants.map(
      ({ call }, index) =>
        () =>
          call.time(index ? 2 : 20),
    ),
  );
  for (const entrant of entrants) entrant.stop();
  const needed = ({ shape, examples }: Problem) =>
    4 * (shape.visible + shape.hidden) * examples.count;
  return [
    {
      name: "time, 100,000 against 10,000",
      value: large / small,
      unit: "×",
      target: { atMost: 11 },
    },
    { name: "memory for 10,000", value: bytes[0] / 1e6, unit: "MB" },
    { name: "memory for 100,000", value: bytes[1] / 1e6, unit: "MB" },
    {
      name: "its growth against that of f32 data plus activations",
      value: (bytes[1] - bytes[0]) / (needed(problems[1]) - needed(problems[0])),
      unit: "×",
      target: { atMost: 3 },
    },
  ];
}
