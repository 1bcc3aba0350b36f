/** A saved run as named arrays and texts. docs/data-and-formats.md describes the format. */

import { checkSettings, SETTINGS } from "../settings.ts";
import { blocksOf, parameterCount } from "../theta-layout.ts";
import type { Preparation, SavedRun, Settings, Shape, Tile } from "../types.ts";
import type { NamedArray, NamedText } from "./bindings.ts";
import { HISTORY_COLUMNS, historyFromMatrix, historyToMatrix } from "./history.ts";
import type { Variables } from "./variables.ts";

const FORMAT_NAME = "sparse-autoencoder";
const FORMAT_VERSION = 1;

export function isModelFile(variables: Variables): boolean {
  return variables.text("format_name") === FORMAT_NAME;
}

export function runToVariables(run: SavedRun): { arrays: NamedArray[]; texts: NamedText[] } {
  const { model, tile, preparation, history } = run;
  const { visible, hidden, decoder, theta } = model;
  const arrays: NamedArray[] = [];
  const texts: NamedText[] = [];
  const array = (name: string, shape: number[], values: Float64Array, whole = false) =>
    arrays.push({ name, shape, values, whole });
  const scalar = (name: string, value: number | string, whole = true) =>
    typeof value === "string"
      ? texts.push({ name, value })
      : array(name, [], Float64Array.of(value), whole);

  scalar("format_name", FORMAT_NAME);
  scalar("format_version", FORMAT_VERSION);
  array("theta", [parameterCount(model)], theta);
  for (const { name, shape, values } of blocksOf(theta, model)) array(name, shape, values);
  scalar("visible", visible);
  const settings = { ...run.settings, hidden, decoder };
  checkSettings(settings);
  for (const setting of SETTINGS) {
    scalar(setting.name, settings[setting.name], setting.kind === "choice" || !!setting.integer);
  }
  array("tile_shape", [3], Float64Array.of(tile.height, tile.width, tile.channels), true);
  scalar("tile_order", tile.order);
  scalar("prep_spectrum", Number(preparation.spectrum));
  scalar("prep_divisor", preparation.divisor, false);
  if (preparation.clip !== null) scalar("prep_clip", preparation.clip, false);
  if (preparation.zca) {
    array("meanPatch", [visible], preparation.zca.mean);
    array("ZCAWhite", [visible, visible], preparation.zca.matrix);
  }
  array("history", [history.length, HISTORY_COLUMNS.length], historyToMatrix(history));
  scalar("history_columns", HISTORY_COLUMNS.join(","));
  return { arrays, texts };
}

export function runFromVariables(variables: Variables): SavedRun {
  const version = variables.number("format_version");
  if (version > FORMAT_VERSION) {
    throw new Error(
      `this model has format version ${version} and this release reads up to ${FORMAT_VERSION}, so open it in a newer one`,
    );
  }
  try {
    if (version !== FORMAT_VERSION) throw new Error(`there is no format version ${version}`);
    const settings = readSettings(variables);
    const visible = variables.number("visible");
    if (!isSize(visible)) throw new Error("visible is not a positive whole number");
    const shape = { visible, hidden: settings.hidden, decoder: settings.decoder };
    return {
      model: { ...shape, theta: readTheta(variables, shape) },
      settings,
      tile: readTile(variables, visible),
      preparation: readPreparation(variables, visible),
      history: readHistory(variables),
    };
  } catch (error) {
    if (error instanceof Error) error.message = `this saved model is not valid: ${error.message}`;
    throw error;
  }
}

function isSize(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value > 0;
}

function readSettings(variables: Variables): Settings {
  const entries = SETTINGS.map(({ name }) => [
    name,
    variables.text(name) ?? variables.number(name),
  ]);
  const settings = Object.fromEntries(entries);
  checkSettings(settings);
  return settings;
}

/** Someone who edits W1 and saves would otherwise get the old weights back, unawares. */
function readTheta(variables: Variables, shape: Shape): Float64Array {
  const theta = variables.numbers("theta", parameterCount(shape));
  for (const { name, values } of blocksOf(theta, shape)) {
    const saved = variables.has(name) ? variables.numbers(name, values.length) : values;
    if (saved.some((value, at) => value !== values[at])) {
      throw new Error(`${name} differs from its part of theta, so change both or remove ${name}`);
    }
  }
  return theta;
}

function readTile(variables: Variables, visible: number): Tile {
  const [height, width, channels] = variables.numbers("tile_shape", 3);
  const order = variables.text("tile_order");
  if (order !== "columns" && order !== "rows")
    throw new Error("tile_order must be columns or rows");
  if (isSize(height) && isSize(width) && (channels === 1 || channels === 3)) {
    const area = height * width * channels;
    if (area >= visible && area <= 2 * visible) return { width, height, channels, order };
  }
  throw new Error(`tile_shape does not fit an example of ${visible} values`);
}

function readPreparation(variables: Variables, visible: number): Preparation {
  const positive = (name: string) => {
    const value = variables.number(name);
    if (value <= 0) throw new Error(`${name} must be positive`);
    return value;
  };
  const zca = variables.has("ZCAWhite") || variables.has("meanPatch");
  return {
    spectrum: variables.number("prep_spectrum") !== 0,
    divisor: positive("prep_divisor"),
    clip: variables.has("prep_clip") ? positive("prep_clip") : null,
    zca: zca
      ? {
          mean: variables.numbers("meanPatch", visible),
          matrix: variables.numbers("ZCAWhite", visible * visible),
        }
      : null,
  };
}

function readHistory(variables: Variables) {
  // MAT v7.3 keeps no numbers for an empty array, so a run with no points has none there.
  if (variables.size("history") === 0) return [];
  const rows = variables.shapes.get("history")?.[0] ?? 0;
  return historyFromMatrix(variables.numbers("history", rows * HISTORY_COLUMNS.length));
}
