/** The list of units, the words, the planted set and the views of a dictionary, against plain loops. */

import { beforeAll, describe, expect, test } from "vitest";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource, loadWords, plantedDirections } from "../../lib/presets.ts";
import { presetSettings } from "../../lib/settings.ts";
import { Training } from "../../lib/training.ts";
import { loadEngine } from "../../lib/wasm.ts";
import { subjectOf } from "../../www/shared/subject.ts";
import { namesOf } from "../../www/views/figures/example-names.ts";
import { InspectedData, type QueryContext } from "../../www/views/inspector/inspected-data.ts";
import { queries } from "../../www/views/inspector/queries.ts";
import { arrange, STRONGEST, strongestOf } from "../../www/views/unit-list/table.ts";
import { findWord, suggestWords } from "../../www/views/words/lookup.ts";
import { cosine, descending, plainDictionary, rowsOf } from "../support/plain-dictionary.ts";
import { squares, total } from "../support/plain-model.ts";

async function contextOf(preset, changes, steps = Infinity): Promise<QueryContext> {
  const [source, settings] = [
    await loadPresetSource(preset),
    { ...presetSettings(preset), ...changes },
  ];
  const subject = subjectOf({ source: { origin: "preset", preset } });
  const data = new InspectedData(source, settings, await prepare(source, settings), subject);
  const training = await Training.create(data.dataset, settings, { workers: 1 });
  for (let step = 0; step < steps && !training.stopReason; step++) await training.step();
  const { model, units, point } = training;
  training.dispose();
  return { model, units, point, data, engine: await loadEngine() };
}

const expectRatio = (actual, expected) => expect(actual / expected).toBeCloseTo(1, 3);
const distance = (first, second) => squares(first.map((value, at) => value - second[at]));

describe.each([
  ["top-k on patches", "natural", { sparsity: "topk", k: 3, examples: 800 }, true],
  ["L1 on digits", "digits", { sparsity: "l1", hidden: 20, examples: 300 }, true],
  ["top-k on the words", "words", { hidden: 40, examples: 900 }, false],
  ["L1 on the planted set", "planted", { sparsity: "l1", hidden: 30, examples: 700 }, false],
])("%s", (_, preset, changes, arePictures) => {
  let context: QueryContext;
  let plain: ReturnType<typeof plainDictionary>;
  let examples: number[][];
  let codes: number[][];
  const activationsOf = (unit) => codes.map((code) => code[unit]);
  const countOn = (values) => values.filter((value) => value > 0).length;

  beforeAll(async () => {
    context = await contextOf(preset, changes, 40);
    plain = plainDictionary(context.model);
    examples = rowsOf(context.data.dataset);
    codes = examples.map(plain.encode);
  });

  test("the table gives each unit's share, peak and strongest examples", async () => {
    const table = await queries.quickUnitTable(context);
    expect(table.count).toBe(changes.examples);
    expect(queries.arePictures(context)).toBe(arePictures);
    for (const unit of plain.W2.keys()) {
      const activations = activationsOf(unit);
      const on = countOn(activations);
      expect(Math.abs(table.shares[unit] * table.count - on)).toBeLessThan(1.5);
      expect(table.peaks[unit]).toBeCloseTo(Math.max(...activations), 3);
      expect(strongestOf(table, unit).slice(0, 3)).toEqual(
        descending(activations).slice(0, Math.min(3, on)),
      );
    }
  });

  test("a unit's histogram runs to its peak, and its zeros are counted apart", () => {
    const [unit] = descending(codes[0]);
    const activations = activationsOf(unit);
    const { counts, reach, zeros, strongest } = queries.unitPortrait(context, unit);
    const peak = Math.max(...activations);
    expectRatio(reach, peak);
    expect([total(counts), zeros]).toEqual([countOn(activations), examples.length - total(counts)]);
    expect(zeros).toBeGreaterThan(0);
    const upper = activations.filter((value) => value >= peak / 2).length;
    expect(total(counts.slice(counts.length / 2))).toBe(upper);
    expect(strongest.map(({ index }) => index)).toEqual(
      descending(activations).slice(0, Math.min(STRONGEST, total(counts))),
    );
  });

  test("an example is rebuilt from the units that are on, and from fewer", () => {
    const index = codes.findIndex((code) => countOn(code) >= 3);
    const [code, x] = [codes[index], examples[index]];
    const top = descending(code).slice(0, 2);
    const two = queries.exampleRecipe(context, index, 2);
    expect(two.ingredients.map(({ unit }) => unit)).toEqual(top);
    expectRatio(two.error, distance(plain.decode(code), x));
    const kept = code.map((value, unit) => (top.includes(unit) ? value : 0));
    expectRatio(two.partialError, distance(plain.decode(kept), x));
    const all = queries.exampleRecipe(context, index, context.model.hidden);
    expect([all.kept, all.active]).toEqual([countOn(code), countOn(code)]);
    expectRatio(all.partialError, all.error);
  });

  test("a model with every unit off has an empty portrait and an empty recipe", async () => {
    const { visible, hidden } = context.model;
    const theta = context.model.theta.slice();
    theta.fill(-1e6, 2 * hidden * visible, 2 * hidden * visible + hidden);
    const silent = { ...context, model: { ...context.model, theta } };
    const zeros = context.data.dataset.count;
    expect(queries.unitPortrait(silent, 1)).toMatchObject({ zeros, reach: 1, strongest: [] });
    const recipe = queries.exampleRecipe(silent, 0, null);
    expect(recipe).toMatchObject({ kept: 0, ingredients: [], partialError: recipe.error });
    expect((await queries.quickUnitTable(silent)).dead).not.toContain(false);
  });
});

test("a digit on the pad wakes the k units that its example does", async () => {
  const context = await contextOf(
    "digits",
    { sparsity: "topk", k: 5, hidden: 30, examples: 300 },
    40,
  );
  const x = rowsOf(context.data.dataset)[3];
  const code = plainDictionary(context.model).encode(x);
  const { ingredients } = await queries.drawingRecipe(context, Float32Array.from(x));
  expect(ingredients[0].unit).toBe(descending(code)[0]);
  for (const { unit, activation } of ingredients) expectRatio(activation, code[unit]);
});

test("a large model is tabulated from a sample, and wholly unless it has moved on", async () => {
  const context = await contextOf("words", { hidden: 4096, examples: 6000 }, 1);
  // 3 billion over 128 × 4,096.
  expect((await queries.quickUnitTable(context)).count).toBe(5722);
  expect((await queries.wholeUnitTable(context)).count).toBe(6000);
  const outdated = AbortSignal.abort(new Error("moved on"));
  await expect(queries.wholeUnitTable({ ...context, outdated })).rejects.toThrow("moved on");
});

test("a word that training left out is still the sum of its units", async () => {
  const context = await contextOf("words", { hidden: 40, examples: 900 }, 40);
  const [words, { dataset, source }] = [await loadWords(), context.data];
  const nameOf = namesOf(await queries.naming(context));
  const trained = rowsOf(dataset);
  const raw = rowsOf(source);
  for (const example of [0, 450, 899]) {
    expect(cosine(trained[example], raw[words.indexOf(nameOf(example))])).toBeCloseTo(1, 5);
  }

  const names = trained.map((_, example) => nameOf(example));
  const word = words.findIndex((word) => !names.includes(word));
  const x = raw[word].map((value) => value / dataset.preparation.divisor);
  const plain = plainDictionary(context.model);
  const code = plain.encode(x);
  const { terms, explained } = await queries.wordSum(context, word);
  expect(terms.map(({ unit }) => unit)).toEqual(descending(code).slice(0, 4));
  const mean = x.map((_, i) => total(trained.map((row) => row[i])) / trained.length);
  expectRatio(explained, 1 - distance(plain.decode(code), x) / distance(mean, x));
});

test("the planted grid holds each direction's cosine with each best unit", async () => {
  const context = await contextOf("planted", { examples: 2000 }, 30);
  const { W2 } = plainDictionary(context.model);
  const directions = rowsOf(await plantedDirections());
  const best = directions.map((direction) => descending(W2.map((w) => cosine(w, direction)))[0]);
  const { matches, cosines } = await queries.plantedMatches(context);
  expect(matches.map(({ unit }) => unit)).toEqual(best);
  const expected = best.flatMap((unit) => directions.map((one) => cosine(W2[unit], one)));
  expect(distance(expected, cosines)).toBeLessThan(1e-6);
  const nearest = await queries.nearestDirection(context, 7);
  expect(nearest.direction).toBe(descending(directions.map((one) => cosine(W2[7], one)))[0]);
});

describe("sorting and searching", () => {
  const strongest = new Int32Array(4 * STRONGEST).fill(-1);
  for (const [unit, examples] of [[0, 1], [2], [], [3, 1]].entries()) {
    strongest.set(examples, unit * STRONGEST);
  }
  const table = {
    count: 4,
    shares: Float64Array.of(0.5, 0.25, 0, 0.5),
    peaks: Float64Array.of(1, 3, 0, 2),
    dead: [false, false, true, false],
    twins: [false, false, false, true],
    strongest,
  };
  const named = namesOf({ names: ["cat", "Mouse", "cursor", "mousse"] });

  test.each([
    ["By number", [0, 1, 2, 3]],
    ["Most often on", [0, 3, 1, 2]],
    ["Least often on", [2, 1, 0, 3]],
    ["Highest peak", [1, 3, 0, 2]],
    ["Dead first", [2, 0, 1, 3]],
    ["Twins first", [3, 0, 1, 2]],
  ])("%s", (order, units) => expect(arrange(table, named, order, "")).toEqual(units));

  test.each([
    [" MOUS ", [0, 3]],
    ["cur", [1]],
    ["2", [1]],
    ["dead", [2]],
    ["twin", [3]],
    [".*", []],
  ])("the search %j", (search, units) => {
    expect(arrange(table, named, "By number", search)).toEqual(units);
  });

  test("examples with no names are found by their number in the source", () => {
    const numbered = namesOf({ names: null, picked: [10, 20, 30, 40] });
    expect(arrange(table, numbered, "By number", "#21")).toEqual([0, 3]);
  });
});

test("a word is found in any letter case, and an unknown one has suggestions", () => {
  const words = ["house", "Turkey", "turkey", "mouse", "mousetrap", "Paris"];
  const typed = ["turkey", "Turkey", " paris ", "mice", ""];
  expect(typed.map((word) => findWord(words, word))).toEqual([2, 1, 5, -1, -1]);
  expect(suggestWords(words, "MOUS")).toEqual(["mouse", "mousetrap"]);
  expect(suggestWords(words, "mouses")).toEqual(["mouse", "house"]);
  expect(suggestWords(words, "zzz")).toEqual([]);
});
