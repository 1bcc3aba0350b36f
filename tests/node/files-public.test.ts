/** Public test files, which may not be copied into the project. Skipped where they are absent. */

import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readFiles, runFromTheta } from "../../lib/files/index.ts";
import { withFiles } from "../../lib/files/module.ts";
import { presetSettings } from "../../lib/settings.ts";
import { hasShared, largestDifference, onDisk, SHARED, sourceOf } from "../support/files.ts";

const publicFile = (path) => onDisk(SHARED, "formats", path);
const list = (folder, pattern) =>
  readdirSync(`${SHARED}/${folder}`).filter((name) => pattern.test(name));

/** Each array's shape, and its values column by column. */
async function arraysOf(path) {
  const bytes = await publicFile(path).bytes();
  return withFiles(path, (files) => {
    const file = new files.OpenFile(bytes);
    const arrays = file.summary.shapes.map(([name, shape]) => [
      name,
      [shape, [...file.values(name)]],
    ]);
    file.free();
    return Object.fromEntries(arrays);
  });
}

describe.skipIf(!hasShared)("public files", () => {
  test("SciPy's MAT files, from four releases of MATLAB and both byte orders", async () => {
    const angles = [[1, 9], Array.from({ length: 9 }, (_, at) => (at * Math.PI) / 4)];
    const matrix = [
      [3, 5],
      [1, 2, 3, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0],
    ];
    const floats = {
      floats: [
        [2, 2],
        [2, 3, 3, 4],
      ],
    };
    const expected = {
      big: floats,
      little: floats,
      test3dmatrix: { test3dmatrix: [[2, 3, 4], Array.from({ length: 24 }, (_, at) => at + 1)] },
      testdouble: { testdouble: angles },
      testmatrix: { testmatrix: matrix },
      testmulti: { a: matrix, theta: angles },
    };
    const names = list("formats/scipy", /(endian|_[67]\..*)\.mat$/).filter(
      (name) => !name.includes("hdf5"),
    );
    expect(names).toHaveLength(16);
    for (const name of names)
      expect(await arraysOf(`scipy/${name}`), name).toEqual(expected[name.split("_")[0]]);
  });

  test("MAT v4 and early HDF5 are refused, saying how to save them again", async () => {
    const names = list("formats/scipy", /4\.2c|hdf5/);
    expect(names).toHaveLength(4);
    for (const name of names) await expect(arraysOf(`scipy/${name}`)).rejects.toThrow("save -v7");
  });

  test("MAT v7.3", async () => {
    expect(await arraysOf("v73/array.mat")).toEqual({
      a1x2: [
        [1, 2],
        [1, 2],
      ],
      a2x1: [
        [2, 1],
        [1, 2],
      ],
      a2x2: [
        [2, 2],
        [1, 4, 3, 2],
      ],
      a2x2x2: [
        [2, 2, 2],
        [1, 4, 3, 2, 1, 3, 2, 4],
      ],
    });
    expect(Object.values(await arraysOf("v73/simple.mat"))).toEqual(Array(11).fill([[1, 1], [1]]));
    expect(await sourceOf(publicFile("v73/partial.mat"))).toMatchObject({
      images: [{ width: 128 }],
    });
  });

  test("PngSuite", async () => {
    const names = list("formats/pngsuite", /\.png$/);
    expect(names).toHaveLength(9);
    for (const name of names) {
      const [{ pixels }] = (await sourceOf(publicFile(`pngsuite/${name}`))).images;
      const rgba = JSON.parse(
        readFileSync(`${SHARED}/formats/pngsuite/${name.replace("png", "json")}`, "utf8"),
      );
      const white = name.includes("16") ? 65535 : 255;
      const overWhite = pixels.map((_, at) => {
        const start = 4 * (at % 1024);
        const alpha = /[46]a/.test(name) ? rgba[start + 3] / 255 : 1;
        return (alpha * rgba[start + (at >> 10)]) / white + 1 - alpha;
      });
      expect(largestDifference(pixels, overWhite), name).toBeLessThan(1e-6);
    }
  });

  test("one landscape under all eight EXIF orientations", async () => {
    const { data } = await readFiles(
      list("formats/exif", /jpg$/).map((name) => publicFile(`exif/${name}`)),
    );
    expect(data.description).toMatch(/^8 colour images of 768×512/);
    const [upright, ...others] = data.source.images.map(({ pixels }) => pixels);
    for (const pixels of others) {
      // They differ in the digit that is printed on them.
      const total = pixels.reduce((sum, value, at) => sum + Math.abs(value - upright[at]), 0);
      expect(total / pixels.length).toBeLessThan(0.02);
    }
  });

  test("Olshausen's scenes", async () => {
    const { data } = await readFiles(
      list("olshausen", /tif$/).map((name) => onDisk(SHARED, "olshausen", name)),
    );
    expect(data.description).toMatch(/^10 images of 512×512, not whitened/);
  });

  test("STL10Features.mat is a 192 → 400 network with a ZCA and a linear decoder", async () => {
    const { theta, data, workspace } = await readFiles([publicFile("ufldl/STL10Features.mat")]);
    expect([data, workspace, theta.layout]).toEqual([null, null, "columns"]);
    const run = runFromTheta(theta, theta.shape, presetSettings("natural"));
    expect(run.model).toMatchObject({ visible: 192, hidden: 400, decoder: "linear" });
    expect(run.settings).toMatchObject({ patch: 8, channels: 3, whitening: "zca" });
    expect(run.preparation.zca.matrix).toHaveLength(192 * 192);
  });
});
