/** The shapes of what src/bindings/files.rs passes as plain JavaScript values. */

import type { Picture, Scaling, Tile } from "../types.ts";
import type { Choices } from "./types.ts";

export type Image = Pick<Picture, "width" | "height" | "channels" | "pixels">;

export interface NamedText {
  name: string;
  value: string;
}

export interface ArraysSummary {
  kind: "arrays";
  shapes: [name: string, shape: number[]][];
  texts: NamedText[];
  order: Tile["order"];
  notes: string[];
}

export type Summary =
  | { kind: "photograph"; image: Image; hasMorePages: boolean }
  | { kind: "foreign"; reason: string }
  | ArraysSummary;

export type Decided = { [Name in keyof Choices]?: { value: string; among: string[] } };

export type ArrayData = { decisions: Decided } & (
  | { kind: "images"; images: Image[]; whitened: boolean }
  | { kind: "examples"; visible: number; values: Float32Array; scaling: Scaling; tile: Tile }
);

export interface NamedArray {
  name: string;
  shape: number[];
  /** Column by column. */
  values: Float64Array;
  /** Whether NumPy should get integers. */
  whole: boolean;
}
