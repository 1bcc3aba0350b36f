/** The data in an array file: which of its arrays, and what src/intake makes of that. */

import type { Source } from "../types.ts";
import type { ArrayData, Decided } from "./bindings.ts";
import { DECISIONS, labelDecision } from "./decisions.ts";
import type { Choices, Decision } from "./types.ts";
import type { Variables } from "./variables.ts";

/** What one file adds to the data. */
export interface Part {
  name: string;
  source: Source;
  decisions: Decision[];
}

/** Beside a θ, most matrices are weights, activations or gradients. These names mean data. */
const DATA_NAMES = ["patches", "data", "x", "trainData", "images", "imagesR"];

/** The arrays that could be data, the likeliest first. */
export function dataNames(variables: Variables, besideTheta: boolean): string[] {
  const names = [...variables.shapes.keys()].filter((name) => variables.size(name) > 0);
  const matrices = names.filter((name) => variables.rank(name) > 1);
  if (besideTheta) {
    const named = DATA_NAMES.map((name) => variables.find(name));
    return named.filter((name): name is string => name !== undefined && matrices.includes(name));
  }
  // With no matrix, the largest array is read all the same, to say what is wrong with it.
  return (matrices.length > 0 ? matrices : names).sort(
    (a, b) => variables.size(b) - variables.size(a),
  );
}

export function chooseName(names: string[], { variable }: Choices): string {
  const [likeliest] = names;
  if (likeliest === undefined) {
    throw new Error("it holds no array of real numbers outside a struct, a cell or a group");
  }
  if (variable === undefined || likeliest === "") return likeliest;
  if (names.includes(variable)) return variable;
  throw new Error(`it has no data named "${variable}", only ${names.join(", ")}`);
}

export function partFrom(name: string, data: ArrayData, variable: string, names: string[]): Part {
  const decided: Decided = { ...data.decisions };
  if (variable) decided.variable = { value: variable, among: names };
  const decisions = (Object.keys(DECISIONS) as (keyof Choices)[]).flatMap((key) => {
    const taken = decided[key];
    return taken ? [labelDecision(key, taken.value, taken.among)] : [];
  });
  return { name, source: sourceFrom(name, data), decisions };
}

function sourceFrom(name: string, data: ArrayData): Source {
  if (data.kind === "examples") {
    const { visible, values, scaling, tile } = data;
    return { kind: "examples", visible, count: values.length / visible, values, scaling, tile };
  }
  const images = data.images.map((image, at, all) => ({
    ...image,
    name: all.length > 1 ? `${name} (${at + 1})` : name,
    whitened: data.whitened,
  }));
  return { kind: "images", images };
}
