import { expect, test } from "vitest";
import { withFiles } from "../../lib/files/module.ts";
import { readFiles, writePng } from "../../lib/index.ts";
import { formatSample, inMemory, largestDifference, noise, sourceOf } from "../support/files.ts";

const imageOf = async (input) => (await sourceOf(input)).images[0];

/** The 16×12 samples of tests/fixtures/formats/make.py, a function for each channel. */
const ramp = (...channels) =>
  channels.flatMap((valueAt) => Array.from({ length: 192 }, (_, at) => valueAt(at % 16, at >> 4)));
const COLOUR = ramp(
  (x) => 16 * x,
  (_, y) => 20 * y,
  (x, y) => x * y,
).map((byte) => byte / 255);

function pgm(width, height, byteAt) {
  const pixels = new Uint8Array(width * height).map((_, at) =>
    byteAt(at % width, Math.floor(at / width)),
  );
  return inMemory("grey.pgm", Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]));
}

test.each([
  ["ramp.png", COLOUR, 1e-7],
  ["ramp.bmp", COLOUR, 1e-7],
  ["ramp.ppm", COLOUR, 1e-7],
  ["ramp.tif", COLOUR, 1e-7],
  ["ramp-palette.tif", COLOUR, 1e-7],
  ["ramp-big.tif", COLOUR, 1e-7],
  ["ramp-big-palette.tif", COLOUR, 1e-7],
  ["ramp-alpha.tif", ramp((x) => 1 - x / 15), 1e-6],
  ["ramp-alpha-planar.tif", ramp((x, y) => 1 - (x / 15) * (1 - (20 * y) / 255)), 1e-4],
  ["ramp.webp", COLOUR, 1e-7],
  ["ramp.jpg", COLOUR, 5 / 255],
  ["ramp-16bit.png", ramp((x, y) => (4000 * x + y) / 65535), 1e-7],
  ["ramp-float.tif", ramp((x, y) => (4000 * x + y) / 60011), 1e-7],
  ["ramp-alpha.png", ramp((x) => 1 - x / 15), 1e-6],
])("%s gives its pixels", async (name, expected, tolerance) => {
  expect(largestDifference((await imageOf(formatSample(name))).pixels, expected)).toBeLessThan(
    tolerance,
  );
});

test("a TIFF of several pages gives its first, and says so", async () => {
  const { data, notes } = await readFiles([formatSample("ramp-pages.tif")]);
  expect(largestDifference(data.source.images[0].pixels, COLOUR)).toBeLessThan(1e-7);
  expect(notes).toEqual([expect.stringContaining("only its first page was read")]);
});

test.each(["after", "beneath", "before"])(
  "a TIFF whose picture lies %s a thumbnail gives the picture",
  async (place) => {
    const { data, notes } = await readFiles([formatSample(`ramp-${place}-thumbnail.tif`)]);
    expect(largestDifference(data.source.images[0].pixels, COLOUR)).toBeLessThan(1e-7);
    expect(notes).toEqual([]);
  },
);

test("a camera's raw file is refused, even where a browser would give its thumbnail", async () => {
  const decodeImage = async () => ({
    width: 9,
    height: 9,
    rgba: new Uint8Array(324).map((_, at) => at),
  });
  await expect(readFiles([formatSample("sensor.nef")], { decodeImage })).rejects.toThrow(
    "sensor.nef: this is a camera's raw file, so export it",
  );
});

// Where the stored picture's top left and top right corners belong, by the EXIF standard.
test.each([
  [1, [0, 0], [15, 0]],
  [2, [15, 0], [0, 0]],
  [3, [15, 11], [0, 11]],
  [4, [0, 11], [15, 11]],
  [5, [0, 0], [0, 15]],
  [6, [11, 0], [11, 15]],
  [7, [11, 15], [11, 0]],
  [8, [0, 15], [0, 0]],
])("EXIF orientation %i is applied", async (orientation, left, right) => {
  const jpeg = await formatSample("ramp.jpg").bytes();
  const exif = `ffe10022 457869660000 4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`;
  const parts = [
    jpeg.subarray(0, 2),
    Buffer.from(exif.replaceAll(" ", ""), "hex"),
    jpeg.subarray(2),
  ];
  const { pixels, width } = await imageOf(inMemory("turned.jpg", Buffer.concat(parts)));
  const redAndGreen = ([x, y]) =>
    [0, 192].map((plane) => Math.round(pixels[plane + y * width + x]));
  expect([width, redAndGreen(left), redAndGreen(right)]).toEqual([
    orientation > 4 ? 12 : 16,
    [0, 0],
    [1, 0],
  ]);
});

test("a large picture is reduced without aliasing, and keeps its coarse detail", async () => {
  const coarse = (x) => 50 * Math.sin((2 * Math.PI * x) / 400);
  const image = await imageOf(
    pgm(3072, 2048, (x) => Math.round(128 + coarse(x + 0.5) + 60 * Math.sin(1.4 * x))),
  );
  expect(image).toMatchObject({ width: 768, height: 512 });
  const expected = Array.from({ length: 700 }, (_, at) => (128 + coarse(4 * (at + 10.5))) / 255);
  expect(largestDifference(image.pixels.subarray(10, 710), expected)).toBeLessThan(3 / 255);
});

test("a picture past the limit is refused by its header", async () => {
  const input = inMemory("vast.pgm", Buffer.from(`P5 120000001 1 255\n`));
  await expect(readFiles([input])).rejects.toThrow("limit of 120 megapixels");
});

test("many small pictures of one size are examples, unless the user says otherwise", async () => {
  const inputs = Array.from({ length: 20 }, (_, at) => pgm(10, 9, (x, y) => at + x + 10 * y));
  const { source } = (await readFiles(inputs)).data;
  expect(source).toMatchObject({ count: 20, tile: { width: 10, height: 9, order: "rows" } });
  expect(source.values[90 * 3 + 12]).toBeCloseTo(15 / 255);
  const { data } = await readFiles(inputs, { choices: { content: "images" } });
  expect(data.source.images).toHaveLength(20);
});

test("a PNG that we write holds its pixels", async () => {
  const rgba = new Uint8ClampedArray(4 * 192).map((_, at) =>
    at % 4 === 3 ? 255 : 255 * COLOUR[192 * (at % 4) + (at >> 2)],
  );
  const image = await imageOf(
    inMemory("ours.png", await writePng({ width: 16, height: 12, rgba })),
  );
  expect(largestDifference(image.pixels, COLOUR)).toBeLessThan(1e-7);
  await expect(writePng({ width: 3, height: 3, rgba })).rejects.toThrow("not 3×3 pixels");
});

test("a trap becomes a message, and the next file is read", async () => {
  // No allocation of 3 GiB can succeed in a 32-bit memory.
  const outOfMemory = (files) => files.writePng({ length: 3 * 2 ** 30 }, 1, 1);
  await expect(withFiles("odd.tif", outOfMemory)).rejects.toMatchObject({
    message: "odd.tif: the file is damaged, or too large for the memory that is free.",
    cause: expect.any(WebAssembly.RuntimeError),
  });
  expect(await imageOf(formatSample("ramp.png"))).toMatchObject({ width: 16 });
});

test.each([
  "ramp.png",
  "ramp.bmp",
  "ramp.tif",
  "ramp-palette.tif",
  "ramp-big-palette.tif",
  "ramp-alpha-planar.tif",
  "ramp-beneath-thumbnail.tif",
  "ramp.webp",
  "ramp.jpg",
  "matrix.h5",
])("altered copies of %s give data or a message", async (name) => {
  const original = await formatSample(name).bytes();
  for (let round = 0; round < 150; round++) {
    const bytes = Uint8Array.from(original);
    bytes[Math.floor(noise(round) * Math.min(bytes.length, 1500))] = 256 * noise(round, 1);
    const outcome = await readFiles([inMemory(name, bytes)]).then(
      ({ data }) => data.description,
      String,
    );
    expect(outcome).toMatch(new RegExp(`^(\\d.*|Error: ${name}: .*)\\.$`, "s"));
  }
  expect((await readFiles([formatSample(name)])).notes).toEqual([]);
});
