/** The export, as SAELens and sparsify load it and apply it to the raw vectors. */

import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { measures, writeMatrix, writeSae } from "../../lib/index.ts";
import type { ExampleSource } from "../../lib/types.ts";
import type { Figure } from "../figures.ts";
import { type Changes, problemOf, train } from "./ours.ts";
import type { Peers } from "./peers.ts";

/** The raw digits are bytes, which the preparation divides by 255. */
const CASES: Record<string, Changes> = {
  "words, top-k": { preset: "words" },
  "words, L1": { preset: "words", sparsity: "l1" },
  "digits, k above h": { preset: "digits", sparsity: "topk", hidden: 24, k: 32 },
};

export async function exportsLoaded(peers: Peers, parent: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, changes] of Object.entries(CASES)) {
    const problem = await problemOf(changes);
    const { source, data, settings } = problem;
    const { model } = await train(problem);
    const folder = mkdtempSync(join(parent, "export-"));
    const { files } = await writeSae({ ...data, model, settings, history: [] });
    for (const file of files) writeFileSync(join(folder, file.name), file.bytes);
    const raw = join(folder, "raw.npy");
    writeFileSync(raw, await writeMatrix(source as ExampleSource));

    const { unexplained } = await measures(model, data);
    for (const [library, share] of Object.entries(await peers.load(raw, folder))) {
      figures.push({
        name: `export of ${name}: ${library} differs by`,
        value: Math.abs(share - unexplained),
        unit: "",
        target: { atMost: 1e-4 },
      });
    }
  }
  return figures;
}
