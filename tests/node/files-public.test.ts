/** Public test files, which may not be copied into the project. Skipped where they are absent. */

import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readFiles, runFromTheta } from "../../lib/index.ts";
import { presetSettings } from "../../lib/settings.ts";
import { hasShared, largestDifference, onDisk, SHARED, sourceOf } from "../support/files.ts";

const publicFile = (path) => onDisk(SHARED, "formats", path);
const list = (folder, pattern) =>
  readdirSync(`${SHARED}/${folder}`).filter((name) => pattern.test(name));

describe.skipIf(!hasShared)("public files", () => {
  test("MAT v7.3, as MATLAB itself wrote it", async () => {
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
