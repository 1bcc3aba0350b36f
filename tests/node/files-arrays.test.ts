/** The rules for reading an array, and changing each decision. */

import { describe, expect, test } from "vitest";
import { readFiles } from "../../lib/index.ts";
import { formatSample, inMemory, noise, npy, sample, sourceOf } from "../support/files.ts";

const byte = (...index) => Math.floor(256 * noise(...index));
const csv = (rows) => inMemory("table.csv", Buffer.from(rows.join("\n")));
const range = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));

test.each([
  [
    [300, 16],
    noise,
    "300 examples of 16 values (4×4), one in each row, pixels row by row, used as they are.",
  ],
  [
    [16, 300],
    byte,
    "300 examples of 16 values (4×4), one in each column, pixels row by row, divided by 255.",
  ],
  [
    [300, 1, 48],
    (...at) => noise(...at) - 0.5,
    /^300 colour examples of 48 values \(4×4\).*normalised/,
  ],
  [[90, 35], noise, /^90 examples of 35 values \(5×7\)/],
  [[90, 13], noise, /^90 examples of 13 values/],
  [[64, 64], noise, /^64 examples of 64 values \(8×8\)/],
  [[128, 128], noise, /^1 image of 128×128/],
  [[9, 32, 32], noise, /^9 examples of 1,024 values \(32×32\), along the first axis/],
  [[9, 33, 33], noise, /^9 images of 33×33, along the first axis/],
  [[40, 40, 9], noise, /^9 images of 40×40, along the last axis/],
  [[9, 40, 50], noise, /^9 images of 50×40, along the first axis/],
  [[60, 80, 5], noise, /^5 images of 80×60, along the last axis/],
  [[40, 50, 3], byte, /^1 colour image of 50×40/],
  [[40, 50, 3], (...at) => noise(...at) - 0.5, /^3 images of 50×40/],
  [[7, 8, 8, 3], byte, /^7 colour examples of 192 values \(8×8\), along the first axis/],
  [[7, 3, 40, 40], byte, /^7 colour images of 40×40/],
  [[8, 8, 3, 7], byte, /^7 colour examples of 192 values \(8×8\), along the last axis/],
])("an array of %j", async (shape, valueAt, description) => {
  expect((await readFiles([npy(shape, valueAt)])).data.description).toMatch(description);
});

test.each([
  [[50], noise, /shape 50 is not a matrix/],
  [[0, 8], noise, /no array of real numbers/],
  [[2, 4, 4, 2], noise, /shape 2×4×4×2/],
  [[30, 4], () => 0.5, /no contrast/],
  [[4, 5, 5], (k, y) => (k === 2 && y === 1 ? 1e300 : 0), /huge value at position \(3, 2, 1\)/],
])("an array of %j is refused", async (shape, valueAt, cause) => {
  await expect(readFiles([npy(shape, valueAt)])).rejects.toThrow(cause);
});

test("a colour example is all of R, then G, then B", async () => {
  const { values } = await sourceOf(npy([5, 2, 2, 3], (k, y, x, c) => 50 * k + 10 * c + 2 * y + x));
  expect([...values.subarray(12, 24)]).toEqual([50, 51, 52, 53, 60, 61, 62, 63, 70, 71, 72, 73]);
});

test("a stack from Octave runs along its last axis, column by column", async () => {
  const source = await sourceOf(formatSample("workspace-v7.mat"), { choices: { axis: "last" } });
  expect(source).toMatchObject({ count: 2, tile: { width: 3, height: 2, order: "columns" } });
  expect([...source.values]).toEqual(range(12, (at) => at + 1));
});

test.each(["self-taught.mat", "self-taught-trained.mat"])(
  "%s offers its unlabelled examples first",
  async (name) => {
    const { data } = await readFiles([formatSample(name)]);
    expect(data.description).toMatch(/^7 examples of 4 values .* from unlabeledData/);
    expect(data.decisions[0].alternatives.map(({ value }) => value)).toContain("trainData");
  },
);

describe("index and label columns are not pixels", () => {
  const pixels = (row) => range(16, (at) => (at % 15 === 0 ? 0 : byte(row, at)));
  const label = (row) => (7 * row) % 10;
  test.each([
    ["a label first", 40, [], (row) => [label(row), ...pixels(row)]],
    ["a label last", 40, [], (row) => [...pixels(row), label(row)]],
    ["an index and a label", 40, [], (row) => [row + 1, ...pixels(row), label(row)]],
    ["fewer rows than columns", 9, [], (row) => [label(row), ...pixels(row)]],
    [
      "named columns",
      9,
      [["ID", "Label", ...range(16, (at) => `v${at}`)]],
      (row) => [900 - row, 3, ...pixels(row)],
    ],
  ])("%s", async (_, count, header, rowAt) => {
    const { values } = await sourceOf(csv([...header, ...range(count, rowAt)]));
    expect([...values]).toEqual(range(count, pixels).flat());
  });

  test("unless the user says that they are", async () => {
    const table = csv(range(40, (row) => [label(row), ...pixels(row)]));
    expect(await sourceOf(table, { choices: { labels: "none" } })).toMatchObject({ visible: 17 });
  });
});

test.each(["patches.mat", "digits.idx3-ubyte", "IMAGES.mat", "photo.JPG"])(
  "every alternative that is offered for %s can be chosen",
  async (name) => {
    const { data } = await readFiles([sample(name)]);
    expect(data.decisions.length).toBeGreaterThan(1);
    for (const decision of data.decisions) {
      for (const { value } of decision.alternatives) {
        const other = (
          await readFiles([sample(name)], { choices: { [decision.name]: value }, patch: 2 })
        ).data;
        expect(other.decisions).toContainEqual({ ...decision, value });
        if (value !== decision.value) expect(other.source).not.toEqual(data.source);
      }
    }
  },
);

test("the pixel order of examples changes only how they are drawn", async () => {
  const input = npy([9, 4, 6], noise);
  const tile = { width: 4, height: 6, channels: 1, order: "columns" };
  expect(await sourceOf(input, { choices: { order: "columns" } })).toEqual({
    ...(await sourceOf(input)),
    tile,
  });
});

test.each([
  [{ axis: "sideways" }, /axis must be one of first, last/],
  [{ content: "colour" }, /choice of content does not fit/],
  [{ variable: "nope" }, /no data named "nope", only patches/],
])("the choice %j is refused", async (choices, cause) => {
  await expect(readFiles([sample("patches.mat")], { choices })).rejects.toThrow(cause);
});

test("a model's size picks the axis", async () => {
  expect(await sourceOf(npy([64, 10], noise), { visible: 64 })).toMatchObject({ count: 10 });
  expect(await sourceOf(npy([64], noise), { visible: 64 })).toMatchObject({ count: 1 });
});

test("examples like the largest file's are joined, and others are passed over", async () => {
  const names = ["patches.npy", "digits.idx3-ubyte", "digits-uint8.npy"];
  const { data, notes } = await readFiles([formatSample("ramp.png"), ...names.map(sample)]);
  const { values } = await sourceOf(sample(names[1]));
  expect(data.source.values).toEqual(Float32Array.from([...values, ...values]));
  expect(notes).toEqual([
    expect.stringMatching(/ramp.png.*images/),
    expect.stringMatching(/patches.npy.*size/),
  ]);
});

test("a file past the limit is refused before it is read", async () => {
  const input = { name: "huge.npy", size: 2 ** 29 + 1, bytes: () => expect.unreachable() };
  await expect(readFiles([input])).rejects.toThrow(
    "huge.npy: the file is larger than the limit of 512 MiB.",
  );
});

test("reading reports progress, and stops between files", async () => {
  const controller = new AbortController();
  const started = [];
  const onProgress = (...report) => started.push(report) === 2 && controller.abort();
  const inputs = Array(3).fill(sample("photo.JPG"));
  await expect(readFiles(inputs, { onProgress, signal: controller.signal })).rejects.toThrow(
    /abort/,
  );
  expect(started).toEqual([0, 1].map((done) => [done, 3, "photo.JPG"]));
});

test("an HDF5 group that may hold the real data is named", async () => {
  const { notes } = await readFiles([formatSample("group.h5")]);
  expect(notes.join()).toMatch(/group "train" was not read/);
});

describe("a file with `read`", () => {
  const whole = npy([300, 16], noise);
  const inPieces = (read) => ({ ...whole, read, bytes: () => Promise.reject(new Error("whole")) });

  test("is never asked for whole", async () => {
    const bytes = await whole.bytes();
    const input = inPieces((buffer, position) => bytes.copy(buffer, 0, position, position + 999));
    const expected = Float32Array.from({ length: 4800 }, (_, at) => noise(at >> 4, at % 16));
    expect((await sourceOf(input)).values).toEqual(expected);
  });

  test("that fails is not taken for an empty one", async () => {
    const input = inPieces(() => {
      throw new Error("unplugged");
    });
    await expect(readFiles([input])).rejects.toThrow(
      "array.npy: the file could not be read (unplugged).",
    );
  });
});
