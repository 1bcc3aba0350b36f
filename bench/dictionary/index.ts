/** Top-k and L1, in Node. The method is in docs/performance.md. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Figure } from "../figures.ts";
import { exportsLoaded } from "./exports.ts";
import { large } from "./large.ts";
import { HOW_TO_INSTALL, Peers } from "./peers.ts";
import { defaultWords, plantedDirections } from "./quality.ts";
import { race } from "./race.ts";

type Part = (folder: string) => Promise<Figure[]>;

let found: Peers | null | undefined;

/** Without the peers, the part is left out with a note. */
function withPeers(part: (peers: Peers, folder: string) => Promise<Figure[]>): Part {
  return async (folder) => {
    if (found === undefined) {
      found = Peers.find();
      console.error(found ? await found.versions() : HOW_TO_INSTALL);
    }
    if (!found) console.error("Left out, for lack of the peers.");
    return found ? part(found, folder) : [];
  };
}

const PARTS: Record<string, Part> = {
  defaults: defaultWords,
  planted: plantedDirections,
  words: withPeers((peers, folder) => race("words", peers, folder)),
  digits: withPeers((peers, folder) => race("digits", peers, folder)),
  patches: withPeers((peers, folder) => race("patches", peers, folder)),
  colour: withPeers((peers, folder) => race("colour", peers, folder)),
  export: withPeers(exportsLoaded),
  large,
};

export async function dictionary(only = Object.keys(PARTS)): Promise<Figure[]> {
  const unknown = only.find((name) => !(name in PARTS));
  if (unknown) {
    throw new Error(`There is no part ${unknown}: choose from ${Object.keys(PARTS).join(", ")}.`);
  }
  const folder = mkdtempSync(join(tmpdir(), "sparse-autoencoder-"));
  try {
    const figures = [];
    for (const name of only) {
      console.error(`${name}…`);
      figures.push(...(await PARTS[name](folder)));
    }
    return figures;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
