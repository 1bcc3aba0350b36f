/** A source in a form that costs the page's thread nothing to hold, post or store. */

import type { ExampleSource, Picture, PresetName } from "../../lib/types.ts";

export type SourceHandle =
  | { origin: "preset"; preset: PresetName }
  | { origin: "user"; id: string; name: string; packed: PackedSource };

/** A source whose pixel arrays are blobs, which are passed between threads without a copy. */
export type PackedSource =
  | { kind: "images"; images: Packed<Picture, "pixels">[] }
  | Packed<ExampleSource, "values">;

type Packed<T, Field extends keyof T> = Omit<T, Field> & Record<Field, Blob>;
