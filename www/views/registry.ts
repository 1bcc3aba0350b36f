/** The views, in the order of the page. A view's code is downloaded when it is first opened. */

import type { Sparsity } from "../../lib/types.ts";
import type { LoadView } from "./panel.ts";

export interface View {
  /** Its element is `#view-{id}`. */
  id: string;
  title: string;
  summary: string;
  /** The model that it is about, if only one. Under any other it says so, and rests. */
  only?: Sparsity;
  load: LoadView;
}

export const VIEWS: readonly View[] = [
  {
    id: "experiments",
    title: "Things to try",
    summary: "Six experiments of one click each, and what to look for.",
    only: "kl",
    load: () => import("./experiments/index.ts"),
  },
  {
    id: "walkthrough",
    title: "The mathematics, step by step",
    summary: "From patches to gradients, in the order in which you would write the code.",
    only: "kl",
    load: () => import("./walkthrough/index.ts"),
  },
  {
    id: "unit",
    title: "A unit up close",
    summary: "What one hidden unit looks for, and where it finds it.",
    load: () => import("./unit/index.ts"),
  },
  {
    id: "reconstruction",
    title: "Reconstruction",
    summary: "How a few units rebuild a patch, a photograph, or something that you draw.",
    load: () => import("./reconstruction/index.ts"),
  },
  {
    id: "map",
    title: "A map of the settings",
    summary: "Twenty-five runs side by side: the narrow band between speckle and collapse.",
    only: "kl",
    load: () => import("./map/index.ts"),
  },
  {
    id: "check",
    title: "Check my implementation",
    summary: "Drop your saved workspace, and learn what is wrong with your own cost function.",
    load: () => import("./check/index.ts"),
  },
];
