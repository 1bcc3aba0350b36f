/** The bundled data of the experiments. */

import { readAsset, readGzippedAsset } from "./asset.ts";
import { checkSetting } from "./settings.ts";
import type { ExampleSource, Examples, Picture, PresetName, Source } from "./types.ts";
import type { Planted, PlantedSizes } from "./wasm/engine.js";
import { loadEngine } from "./wasm.ts";

// A bundler finds a file only through a literal URL. The order is part of what a seed means.
const SCENES = {
  colosseum: new URL("../data/scenes/colosseum.jpg", import.meta.url),
  coral: new URL("../data/scenes/coral.jpg", import.meta.url),
  grass: new URL("../data/scenes/grass.jpg", import.meta.url),
  gravel: new URL("../data/scenes/gravel.jpg", import.meta.url),
  lake: new URL("../data/scenes/lake.jpg", import.meta.url),
  lilies: new URL("../data/scenes/lilies.jpg", import.meta.url),
  osprey: new URL("../data/scenes/osprey.jpg", import.meta.url),
  otters: new URL("../data/scenes/otters.jpg", import.meta.url),
  "tea garden": new URL("../data/scenes/tea-garden.jpg", import.meta.url),
  totara: new URL("../data/scenes/totara.jpg", import.meta.url),
};
const DIGITS = new URL("../data/digits/mnist-10k-idx3-gzip.bin", import.meta.url);
const IDX_HEADER_BYTES = 16;
const WORDS = new URL("../data/words/words.txt", import.meta.url);
const WORD_VECTORS = new URL("../data/words/vectors-int8-gzip.bin", import.meta.url);
const WORD_TILE = { width: 8, height: 16, channels: 1, order: "rows" } as const;
const PLANTED_SEED = 0;

/** Loads an experiment's data, in a browser or in Node, without the module that reads files. */
export async function loadPresetSource(name: PresetName): Promise<Source> {
  checkSetting("preset", name);
  if (name === "digits") return loadDigits();
  if (name === "words") return loadWordVectors();
  if (name === "planted") return (await planted(PLANTED_SEED)).source;
  const images = await Promise.all(Object.entries(SCENES).map((scene) => loadScene(...scene)));
  return { kind: "images", images };
}

async function loadScene(name: string, url: URL): Promise<Picture> {
  const [engine, jpeg] = await Promise.all([loadEngine(), readAsset(url, "the photographs")]);
  return engine.decodeScene(name, jpeg);
}

async function loadDigits(): Promise<ExampleSource> {
  const idx = await readGzippedAsset(DIGITS, "the digits");
  const header = new DataView(idx);
  const [count, height, width] = [header.getUint32(4), header.getUint32(8), header.getUint32(12)];
  return {
    kind: "examples",
    visible: width * height,
    count,
    values: new Float32Array(new Uint8Array(idx, IDX_HEADER_BYTES)),
    scaling: "bytes",
    tile: { width, height, channels: 1, order: "rows" },
    shuffled: true,
  };
}

async function loadWordVectors(): Promise<ExampleSource> {
  const bytes = new Int8Array(await readGzippedAsset(WORD_VECTORS, "the words"));
  const visible = WORD_TILE.width * WORD_TILE.height;
  return {
    kind: "examples",
    visible,
    count: bytes.length / visible,
    values: new Float32Array(bytes),
    scaling: "normalise",
    tile: { ...WORD_TILE },
  };
}

/** The word for each example of the preset `words`. */
export async function loadWords(): Promise<string[]> {
  return new TextDecoder()
    .decode(await readAsset(WORDS, "the words"))
    .trim()
    .split(/\r?\n/);
}

/** Examples that are made of known directions, about three at a time, and those directions. */
export async function planted(seed: number, sizes: PlantedSizes = {}): Promise<Planted> {
  checkSetting("seed", seed);
  return (await loadEngine()).planted(seed, sizes);
}

/** Those of the preset `planted`. */
export async function plantedDirections(): Promise<Examples> {
  return (await planted(PLANTED_SEED, { count: 0 })).directions;
}
