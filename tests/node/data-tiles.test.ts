import { expect, test } from "vitest";
import { drawTiles, filterWeights } from "../../lib/index.ts";

const SQUARE = { width: 2, height: 2, channels: 1, order: "columns" } as const;
const PLAIN = { spectrum: false, divisor: 1, clip: null, zca: null };
const channel = ({ rgba }, index) => [...rgba].filter((_, at) => at % 4 === index);

test("each tile is scaled about zero by its own largest weight, with a gap between", () => {
  const mosaic = drawTiles(Float32Array.of(-2, 0, 1, 2, 0, 0, 0, 1e-3), 4, SQUARE);
  expect([mosaic.width, mosaic.height]).toEqual([5, 2]);
  expect(channel(mosaic, 0)).toEqual([0, 191, 0, 128, 128, 128, 255, 0, 128, 255]);
  expect(channel(mosaic, 3)).toEqual([255, 255, 0, 255, 255, 255, 255, 0, 255, 255]);
});

test("a range is shared by all tiles and clamps, and rows run across", () => {
  const tile = { ...SQUARE, order: "rows" } as const;
  const mosaic = drawTiles(Float32Array.of(-1, 0.2, 1, 5), 4, tile, { range: [0, 1] });
  expect(channel(mosaic, 0)).toEqual([0, 51, 255, 255]);
});

test("collapsed and all-zero units are plain grey", () => {
  const values = Float32Array.of(1e-6, -1e-6, 0, 0, 0, 0, 0, 0);
  const mosaic = drawTiles(values, 4, SQUARE, { flat: [true, false], gap: 0 });
  expect(channel(mosaic, 0)).toEqual(Array(8).fill(128));
});

test("colour comes one channel after another, and zoom repeats it", () => {
  const tile = { width: 1, height: 1, channels: 3, order: "rows" } as const;
  const { rgba } = drawTiles(Float32Array.of(1, 0, -1), 3, tile, { zoom: 2 });
  expect([...rgba]).toEqual(Array(4).fill([255, 128, 0, 255]).flat());
});

test("pixels beyond the last value stay empty", () => {
  expect(channel(drawTiles(Float32Array.of(1, 1, 1), 3, SQUARE), 3)).toEqual([255, 255, 255, 0]);
});

test("filters are the rows of W1, times the ZCA where there is one", () => {
  const theta = Float64Array.of(1, 3, 2, 4, ...Array(8).fill(9));
  const model = { visible: 2, hidden: 2, decoder: "linear", theta } as const;
  expect([...filterWeights(model, PLAIN)]).toEqual([1, 2, 3, 4]);
  const zca = { mean: new Float64Array(2), matrix: Float64Array.of(2, 1, 1, 3) };
  expect([...filterWeights(model, { ...PLAIN, zca })]).toEqual([4, 7, 10, 15]);
});
