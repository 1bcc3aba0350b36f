/** Weights from someone's own run, which come with no settings and often with no sizes. */

import { formatCountOf } from "../format.ts";
import { checkSettings, isPatchShape, settingNamed } from "../settings.ts";
import {
  BLOCK_NAMES,
  byColumns,
  parameterCount,
  type Sizes,
  sizesWith,
  symmetry,
} from "../theta-layout.ts";
import type { SavedRun, Settings, Shape, Tile } from "../types.ts";
import { labelDecision } from "./decisions.ts";
import type { BareTheta, Choices } from "./types.ts";
import type { Variables } from "./variables.ts";

/** A `symmetry` that chance does not give. */
const TRAINED = 0.3;

/** The tile for this many values, as src/intake would guess it. */
export type TileOf = (visible: number) => Tile;

/** θ and what the file says of it, or null if the file has none. */
export function findTheta(variables: Variables, tileOf: TileOf): BareTheta | null {
  const named = namedTheta(variables);
  const found = named ?? loneVector(variables);
  if (!found) return null;
  const { values } = found;
  const zca = findZca(variables);
  const decoder: Shape["decoder"] = zca ? "linear" : "sigmoid";
  const stated = statedSizes(variables, found.sizes ?? (zca ? { visible: zca.mean.length } : {}));
  const mostHidden = settingNamed("hidden").max;
  const isPicture = ({ visible }: Sizes) => {
    const { width, height, channels } = tileOf(visible);
    return width === height && width * height * channels === visible;
  };
  // Untrained weights have no symmetry, and then a network that compresses is the better guess.
  const likelihood = (sizes: Sizes) =>
    2 * Number(isPicture(sizes)) +
    symmetry(values, sizes) +
    (TRAINED / 2) * Number(sizes.hidden < sizes.visible);
  const shapes = sizesWith(values.length, mostHidden)
    .filter(
      ({ visible, hidden }) =>
        visible === (stated.visible ?? visible) && hidden === (stated.hidden ?? hidden),
    )
    .map((sizes) => ({ sizes, likelihood: likelihood(sizes) }))
    .sort((a, b) => b.likelihood - a.likelihood)
    .map(({ sizes }) => ({ ...sizes, decoder }));
  if (!named && !shapes.some(isPicture)) return null;
  if (shapes.length === 0) {
    const sizes =
      Object.keys(stated).length > 0
        ? "the sizes given beside it"
        : `at most ${mostHidden} hidden units`;
    throw new Error(
      `θ has ${formatCountOf(values.length, "value")}, which fits no network with ${sizes}`,
    );
  }
  return {
    values,
    shapes,
    shape: null,
    tiles: shapes.map(({ visible }) => tileOf(visible)),
    zca,
    layout: found.sizes ? "columns" : null,
    description: "",
    decisions: [],
  };
}

interface Found {
  values: Float64Array;
  /** Known when θ was put together from its blocks. */
  sizes?: Sizes;
}

function namedTheta(variables: Variables): Found | null {
  // After training, the exercise leaves the random start in `theta`.
  const name = variables.find("optTheta", "thetaOpt", "theta");
  if (name && variables.rank(name) === 1) return { values: variables.numbers(name) };

  const [w1, w2, b1, b2] = BLOCK_NAMES.map((block) => variables.find(block));
  if (!w1 || !w2 || !b1 || !b2) return null;
  const sizes = { hidden: variables.size(b1), visible: variables.size(b2) };
  const weights = sizes.hidden * sizes.visible;
  const values = new Float64Array(parameterCount(sizes));
  values.set(variables.numbers(w1, weights));
  values.set(variables.numbers(w2, weights), weights);
  values.set(variables.numbers(b1), 2 * weights);
  values.set(variables.numbers(b2), 2 * weights + sizes.hidden);
  // Keras keeps each matrix transposed, which is the same as unrolling it by rows.
  const isTransposed = variables.shapes.get(w1)?.[0] !== sizes.hidden;
  return { values: byColumns(values, sizes, isTransposed ? "rows" : "columns"), sizes };
}

/** `numpy.save` keeps no name. Weights have both signs and are not whole, unlike labels or pixels. */
function loneVector(variables: Variables): Found | null {
  const [name, other] = [...variables.shapes.keys()].filter((name) => variables.rank(name) > 0);
  if (name === undefined || other !== undefined || variables.rank(name) !== 1) return null;
  const values = variables.numbers(name);
  return values.some((value) => value < 0 && !Number.isInteger(value)) ? { values } : null;
}

function findZca(variables: Variables): BareTheta["zca"] {
  const [meanName, matrixName] = [variables.find("meanPatch"), variables.find("ZCAWhite")];
  if (!meanName || !matrixName) return null;
  const mean = variables.numbers(meanName);
  return { mean, matrix: variables.numbers(matrixName, mean.length ** 2) };
}

function statedSizes(variables: Variables, known: Partial<Sizes>): Partial<Sizes> {
  const stated: Partial<Sizes> = {};
  for (const size of ["visible", "hidden"] as const) {
    const name = variables.find(`${size}Size`);
    if (name && variables.size(name) === 1) stated[size] = variables.number(name);
  }
  return { ...stated, ...known };
}

/** Picks the shape, if only one is left or one has the first of `visibles` that any has. */
export function settleTheta(theta: BareTheta, visibles: number[], choices: Choices): BareTheta {
  const { values, shapes, zca } = theta;
  const fitting = visibles.flatMap((size) => shapes.filter(({ visible }) => visible === size));
  const shape = (shapes.length === 1 ? shapes[0] : fitting[0]) ?? null;
  const layout = choices.layout ?? theta.layout ?? (shape && likelyLayout(values, shape));
  const network = shape
    ? `for a ${shape.visible} → ${shape.hidden} network`
    : `that fits ${shapes.length} sizes of network`;
  const extras = [
    ...(layout === "rows" ? [", laid out row by row"] : []),
    ...(zca ? [", with ZCA whitening and a linear decoder"] : []),
  ];
  return {
    ...theta,
    shape,
    layout,
    description: `A θ of ${formatCountOf(values.length, "value")} ${network}${extras.join("")}.`,
    decisions: layout ? [labelDecision("layout", layout, ["columns", "rows"])] : [],
  };
}

/** Ours, unless the weights plainly say that NumPy's `reshape` unrolled them. */
function likelyLayout(values: Float64Array, sizes: Sizes): Tile["order"] {
  const ifRows = symmetry(byColumns(values, sizes, "rows"), sizes);
  return ifRows > symmetry(values, sizes) + TRAINED ? "rows" : "columns";
}

/**
 * A run with no history from a bare θ and one of its `shapes`. What θ does not fix comes from
 * `settings`. The decoder and the preparation are known only if θ came with a ZCA.
 */
export function runFromTheta(theta: BareTheta, shape: Sizes, settings: Settings): SavedRun {
  const { values, zca } = theta;
  const { visible, hidden } = shape;
  const decoder = zca ? "linear" : settings.decoder;
  const tile =
    theta.tiles[
      theta.shapes.findIndex((other) => other.visible === visible && other.hidden === hidden)
    ];
  if (!tile) {
    throw new Error(
      `A θ of ${formatCountOf(values.length, "value")} does not fit a ${visible} → ${hidden} network.`,
    );
  }
  const fitted: Settings = {
    ...settings,
    hidden,
    decoder,
    ...(isPatchShape(tile) && { patch: tile.width, channels: tile.channels }),
    ...(zca && { whitening: "zca" }),
  };
  checkSettings(fitted);
  const layout = theta.layout ?? likelyLayout(values, shape);
  return {
    model: { visible, hidden, decoder, theta: byColumns(values, shape, layout) },
    settings: fitted,
    tile,
    preparation: { spectrum: fitted.whitening === "spectrum", divisor: 1, clip: null, zca },
    history: [],
  };
}
