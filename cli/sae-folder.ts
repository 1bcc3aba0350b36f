/** The folder of `--export-sae`. An earlier export in it is replaced, and all else is left alone. */

import { constants, existsSync } from "node:fs";
import { access, mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { writeSae } from "../lib/files/write.ts";
import type { SavedRun } from "../lib/types.ts";
import { TABLES } from "../lib/wasm/tables.ts";
import { checkOutputs, unwritable, writeOutput } from "./outputs.ts";
import { note } from "./terminal.ts";

/** Finds out before a long run what would go wrong after it. `outputs` are the run's other ones. */
export async function checkSaeFolder(folder: string, outputs: string[]): Promise<void> {
  if (folder === "") throw new Error("--export-sae needs the name of a folder.");
  if (outputs.some((path) => resolve(path) === resolve(folder))) {
    throw new Error(`Cannot write ${folder}: this run writes a file of that name.`);
  }
  let nearest = resolve(folder);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  await access(`${nearest}/`, constants.W_OK).catch(unwritable(folder));

  const taken = TABLES.saeFiles.map((name) => join(folder, name)).filter(existsSync);
  if (taken.length > 0 && !(await holdsOurExport(folder))) {
    throw new Error(`Cannot write ${taken[0]}: another program made it, so name another folder.`);
  }
  await checkOutputs(taken, []);
}

function holdsOurExport(folder: string): Promise<boolean> {
  return readFile(join(folder, "cfg.json"), "utf8")
    .then((text) => JSON.parse(text).metadata.exported_by === "sparse-autoencoder")
    .catch(() => false);
}

export async function writeSaeFolder(folder: string, run: SavedRun): Promise<void> {
  const exported = await writeSae(run);
  await mkdir(folder, { recursive: true }).catch(unwritable(folder));
  for (const { name, bytes } of exported.files) await writeOutput(join(folder, name), bytes);
  // What is left of an earlier model would pass for part of this one.
  const stale = TABLES.saeFiles.filter(
    (name) => !exported.files.some((file) => file.name === name),
  );
  for (const path of stale.map((name) => join(folder, name))) {
    await rm(path, { force: true }).catch(unwritable(path));
  }
  if (exported.note) note(exported.note);
}
