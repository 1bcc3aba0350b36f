/** The named contents of one array file. */

import type { Tile } from "../types.ts";
import type { ArraysSummary } from "./bindings.ts";

export class Variables {
  readonly shapes: Map<string, number[]>;
  readonly order: Tile["order"];
  readonly #texts: Map<string, string>;
  readonly #values: (name: string) => Float64Array;

  constructor(summary: ArraysSummary, values: (name: string) => Float64Array) {
    this.shapes = new Map(summary.shapes);
    this.order = summary.order;
    this.#texts = new Map(summary.texts.map(({ name, value }) => [name, value]));
    this.#values = values;
  }

  has(name: string): boolean {
    return this.shapes.has(name);
  }

  text(name: string): string | undefined {
    return this.#texts.get(name);
  }

  /** The first array, in the order given, whose name matches but for case and underscores. */
  find(...wanted: string[]): string | undefined {
    const names = [...this.shapes.keys()];
    return wanted.flatMap((key) => names.filter((name) => plain(name) === plain(key)))[0];
  }

  size(name: string): number {
    return this.shapes.get(name)?.reduce((all, side) => all * side, 1) ?? 0;
  }

  /** The number of axes longer than 1: 0 for a number, 1 for a vector. */
  rank(name: string): number {
    return this.shapes.get(name)?.filter((side) => side > 1).length ?? 0;
  }

  /** Finite numbers, column by column. Throws unless there are `count` of them. */
  numbers(name: string, count = this.size(name)): Float64Array {
    if (!this.has(name)) throw new Error(`${name} is missing`);
    if (this.size(name) !== count) {
      throw new Error(`${name} holds ${this.size(name)} values where ${count} belong`);
    }
    const values = this.#values(name);
    const at = values.findIndex((value) => !Number.isFinite(value));
    if (at >= 0) throw new Error(`entry ${at + 1} of ${name || "the array"} is ${values[at]}`);
    return values;
  }

  number(name: string): number {
    return this.numbers(name, 1)[0] as number;
  }
}

function plain(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}
