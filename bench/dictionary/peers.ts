/** SAELens and sparsify, through peers.py. */

import { join } from "node:path";
import { findPython } from "../../scripts/programs.ts";
import { capture, ROOT } from "../../scripts/shell.ts";

export const HOW_TO_INSTALL = `No python3 on PATH has SAELens and sparsify. They take some GB, so install them yourself:
  python3 -m venv peers && . peers/bin/activate
  pip install sae-lens==6.61.5 eai-sparsify==1.3.3 scipy`;

export interface Tuning {
  batch: number;
  rate: number;
  /** Whether its activations are sparse tensors, which is faster for the larger models. */
  sparse: boolean;
}

export class Peers {
  private constructor(readonly python: string) {}

  static find(): Peers | null {
    const python = findPython("sae_lens", "sparsify");
    return python ? new Peers(python) : null;
  }

  versions(): Promise<string> {
    return this.#ask({ task: "versions" });
  }

  /** Twenty passes of SAELens's trainer. `data` is a file that `writeMatrix` wrote. */
  train(
    data: string,
    model: { hidden: number; k: number },
    tuning: Tuning,
  ): Promise<{ ms: number; unexplained: number }> {
    return this.#ask({ task: "train", data, hidden: model.hidden, k: model.k, ...tuning });
  }

  /** The unexplained share of an exported model, under the name of each library that loads it. */
  load(data: string, folder: string): Promise<Record<string, number>> {
    return this.#ask({ task: "load", data, folder });
  }

  async #ask<Answer>(request: object): Promise<Answer> {
    const script = join(ROOT, "bench/dictionary/peers.py");
    return JSON.parse(await capture(this.python, [script, JSON.stringify(request)]));
  }
}
