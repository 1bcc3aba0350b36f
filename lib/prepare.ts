/** From a source to the examples that training sees. */

import { formatCount } from "./format.ts";
import { isDecorrelated } from "./reuse-preparation.ts";
import { checkSettings } from "./settings.ts";
import type {
  Dataset,
  ExampleSource,
  Examples,
  ImageSource,
  Picture,
  Preparation,
  Settings,
  Source,
  Tile,
} from "./types.ts";
import { checkFinite, checkWhole } from "./validate.ts";
import { type Engine, loadEngine } from "./wasm.ts";

export interface PrepareOptions {
  /** Repeats a saved preparation instead of fitting one to these examples. */
  preparation?: Preparation;
  /** Gives examples that training did not draw: other patches, or the rest of a ready-made set. */
  heldOut?: boolean;
  /** Gives only this many examples, without changing which ones count as held out. */
  limit?: number;
}

/** Training holds the examples in a WebAssembly memory, whose largest allocation is 2 GiB. */
const MAX_EXAMPLE_BYTES = 1.5e9;
/** A 32×32 colour patch. Finding the ZCA takes time in the cube of this. */
const MAX_ZCA_VISIBLE = 3072;

type Drawn = Examples & { tile: Tile };

/** The same source and settings always give the same examples. */
export async function prepare(
  source: Source,
  settings: Settings,
  options: PrepareOptions = {},
): Promise<Dataset> {
  checkSettings(settings);
  const { heldOut = false, limit = settings.examples } = options;
  const engine = await loadEngine();
  // Held-out examples are prepared with the statistics of the training set, never their own.
  const saved =
    options.preparation ?? (heldOut ? (await prepare(source, settings)).preparation : undefined);
  const spectrum =
    saved?.spectrum ?? (source.kind === "images" && settings.whitening === "spectrum");
  const wanted = Math.min(limit, settings.examples);
  const drawn =
    source.kind === "images"
      ? cutPatches(engine, source, { ...settings, examples: wanted }, spectrum, heldOut)
      : takeExamples(source, heldOut ? settings.examples : 0, wanted);
  checkFinite(drawn);
  if (saved) {
    if (!isDecorrelated(source, saved)) applyInPlace(engine, drawn, saved);
    return { ...drawn, preparation: saved };
  }
  const zca = settings.whitening === "zca";
  const scaling = source.kind === "examples" ? source.scaling : zca ? "unit" : "normalise";
  const divisor = scaling === "bytes" ? 255 : 1;
  divide(drawn, divisor);
  return {
    ...drawn,
    preparation: {
      spectrum,
      divisor,
      clip: scaling === "normalise" ? normalise(engine, drawn) : null,
      zca: zca ? decorrelate(engine, drawn) : null,
    },
  };
}

/** What patches are cut from: the picture in the settings' channels, reduced and whitened. */
export async function preparePicture(picture: Picture, settings: Settings): Promise<Picture> {
  return preparedPicture(await loadEngine(), picture, settings, settings.whitening === "spectrum");
}

/** Prepares new examples as the training set was. Patches come from `preparePicture`'s result. */
export async function applyPreparation(
  examples: Examples,
  preparation: Preparation,
): Promise<Examples> {
  checkWhole(examples);
  const { visible, count } = examples;
  const copy = { visible, count, values: examples.values.slice() };
  checkFinite(copy);
  applyInPlace(await loadEngine(), copy, preparation);
  return copy;
}

/** The last prepared form of each picture, so that a new seed only cuts patches again. */
const prepared = new WeakMap<Picture, { recipe: string; picture: Picture }>();

function preparedPicture(
  engine: Engine,
  picture: Picture,
  { channels, resolution }: Settings,
  spectrum: boolean,
): Picture {
  const { name, width, height, pixels } = picture;
  if (pixels.length === 0 || pixels.length !== width * height * picture.channels) {
    throw new Error(`An image of ${width}×${height} pixels cannot have ${pixels.length} values.`);
  }
  const whiten = spectrum && !picture.whitened;
  if (!whiten && channels === picture.channels && Math.min(width, height) <= resolution) {
    return picture;
  }
  const recipe = `${channels} ${resolution} ${whiten}`;
  const last = prepared.get(picture);
  if (last?.recipe === recipe) return last.picture;
  const planes = engine.preparePlanes(pixels, width, height, channels, resolution, whiten);
  const result = { name, channels, whitened: whiten || picture.whitened, ...planes };
  prepared.set(picture, { recipe, picture: result });
  return result;
}

function cutPatches(
  engine: Engine,
  source: ImageSource,
  settings: Settings,
  spectrum: boolean,
  heldOut: boolean,
): Drawn {
  const { patch, channels, examples: count, seed } = settings;
  const visible = patch * patch * channels;
  const values = allocate(visible, count);
  const pictures = source.images.map((image) => preparedPicture(engine, image, settings, spectrum));
  const widths = Uint32Array.from(pictures, (picture) => picture.width);
  const heights = Uint32Array.from(pictures, (picture) => picture.height);
  const cutter = new engine.PatchCutter(widths, heights, patch, count, seed, heldOut);
  try {
    for (const [index, picture] of pictures.entries()) cutter.cut(index, picture.pixels, values);
  } finally {
    cutter.free();
  }
  return {
    visible,
    count,
    values,
    tile: { width: patch, height: patch, channels, order: "columns" },
  };
}

/** Examples are taken in order, as the exercise takes the first 10,000 digits. */
function takeExamples(source: ExampleSource, first: number, most: number): Drawn {
  checkWhole(source);
  const { visible, tile } = source;
  const count = Math.max(0, Math.min(most, source.count - first));
  const values = allocate(visible, count);
  values.set(source.values.subarray(first * visible, (first + count) * visible));
  return { visible, count, values, tile };
}

function allocate(visible: number, count: number): Float32Array {
  const bytes = visible * count * Float32Array.BYTES_PER_ELEMENT;
  const need = `${formatCount(count)} examples of ${formatCount(visible)} values need ${formatCount(Math.ceil(bytes / 1e6))} MB of memory`;
  const advice = "choose fewer examples or smaller patches";
  if (bytes > MAX_EXAMPLE_BYTES) {
    throw new Error(`${need}, and the limit is ${MAX_EXAMPLE_BYTES / 1e9} GB: ${advice}.`);
  }
  try {
    return new Float32Array(visible * count);
  } catch (cause) {
    throw new Error(`${need}, which is not free: ${advice}.`, { cause });
  }
}

function applyInPlace(
  engine: Engine,
  examples: Examples,
  { divisor, clip, zca }: Preparation,
): void {
  const { visible, values } = examples;
  if (zca && (zca.mean.length !== visible || zca.matrix.length !== visible * visible)) {
    throw new Error(
      `The model's whitening is for examples of ${zca.mean.length} values, but these have ${visible}.`,
    );
  }
  divide(examples, divisor);
  if (clip !== null) engine.applyClip(values, visible, clip);
  if (zca) engine.applyZca(values, zca.mean, new Float32Array(zca.matrix));
}

function divide({ values }: Examples, divisor: number): void {
  if (divisor === 1) return;
  for (let i = 0; i < values.length; i++) values[i] /= divisor;
}

function normalise(engine: Engine, { visible, values }: Examples): number {
  const clip = engine.fitClip(values, visible);
  if (clip === undefined) throw new Error("The data has no contrast: every example is flat.");
  engine.applyClip(values, visible, clip);
  return clip;
}

function decorrelate(engine: Engine, { visible, values }: Examples): Preparation["zca"] {
  if (visible > MAX_ZCA_VISIBLE) {
    throw new Error(
      `ZCA takes examples of at most ${MAX_ZCA_VISIBLE} values, not ${visible}: turn whitening off.`,
    );
  }
  const fitted = engine.fitZca(values, visible);
  if (!fitted) throw new Error("The data's values are too large for ZCA: scale them down first.");
  const zca = { mean: fitted.slice(0, visible), matrix: fitted.slice(visible) };
  engine.applyZca(values, zca.mean, new Float32Array(zca.matrix));
  return zca;
}
