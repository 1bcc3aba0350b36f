/** Every job that is timed. `inputs.py` makes the files, and `library.ts` and `plain.py` do the tasks. */

import type { Settings } from "../../lib/types.ts";

export interface Job {
  /** `--only` takes its first word, or more of its beginning. */
  name: string;
  task:
    | ("read" | "prepare" | "check" | "copyModel" | "saveMatrix")
    | ("encode" | "reconstruct" | "cost" | "fastCost");
  files: string[];
  settings: Partial<Settings>;
  /** How far the two sides' answers may lie apart, as a share. They draw different patches. */
  tolerance: number;
  /** The multiply-adds in the plain way's matrix products. One in f64 counts twice. */
  multiplyAdds?: number;
}

const EXACT = 1e-4;
const STATISTICAL = 0.1;

function read(name: string, ...files: string[]): Job {
  const tolerance = /\.(jpg|png)$/.test(files[0]) ? STATISTICAL : EXACT;
  return { name, task: "read", files, settings: {}, tolerance };
}

function prepare(name: string, settings: Partial<Settings>, multiplyAdds?: number): Job {
  return { name, task: "prepare", files: [], settings, tolerance: STATISTICAL, multiplyAdds };
}

function zca(patch: number, examples: number): Job {
  const name = `zca ${patch}×${patch}×3, ${examples.toLocaleString("en")} patches`;
  // Half a product for the covariance, and a whole one to whiten. The root comes on top.
  const products = 1.5 * examples * (3 * patch * patch) ** 2;
  return prepare(name, { preset: "colour", patch, examples }, products);
}

type Size = [visible: number, hidden: number, examples: number];
const SMALL: Size = [64, 25, 10_000];
const DIGITS: Size = [784, 196, 10_000];
const MNIST: Size = [784, 196, 60_000];

function onModel(title: string, task: Job["task"], [v, h, m]: Size, products: number): Job {
  return {
    name: `${title} ${v} → ${h}, ${m.toLocaleString("en")}`,
    task,
    files: [`theta-${v}-${h}.raw`, `examples-${v}-${m}.raw`],
    settings: { hidden: h, examples: m },
    tolerance: EXACT,
    multiplyAdds: products * v * h * m,
  };
}

function check(kind: string, size: Size): Job {
  const job = onModel(`check ${kind},`, "check", size, 2 * 5);
  return { ...job, files: [`${kind}-${size.join("-")}.mat`] };
}

function copyModel(hidden: number, format: string): Job {
  return {
    name: `model .${format}, 784 → ${hidden}, opened and saved`,
    task: "copyModel",
    files: [`model-${hidden}.${format}`],
    settings: { preset: "digits", hidden, examples: 200 },
    tolerance: EXACT,
  };
}

export const JOBS: Job[] = [
  read("csv 1,000 digits", "digits-1000.csv"),
  read("csv 60,000 digits, 110 MB", "digits-60000.csv"),
  read("csv of decimals, 58 MB", "decimals-25000.csv"),
  read("npy 1,000 digits", "float64-1000.npy"),
  read("npy f64, 200 MB", "float64-32000.npy"),
  read("npy f32, v×m, 200 MB", "columns-64000.npy"),
  read("npz 40,000 digits, compressed", "digits-40000.npz"),
  read("mat 1,000 digits", "float64-1000.mat"),
  read("mat f64, 200 MB", "float64-32000.mat"),
  read("mat 20,000 digits, compressed", "compressed-20000.mat"),
  read("idx 1,000 digits", "digits-1000.idx"),
  read("idx 60,000 digits, gzipped", "digits-60000.gz"),
  read("jpeg 0.3 megapixels", "photograph-640-0.jpg"),
  read("jpeg 4 of 12 megapixels", ...[1, 2, 3, 4].map((seed) => `photograph-4000-${seed}.jpg`)),
  read("png 0.3 megapixels", "photograph-640-0.png"),
  read("png 12 megapixels", "photograph-4000-0.png"),
  prepare("patches 8×8, 10,000", { patch: 8, examples: 10_000 }),
  prepare("patches 16×16, 200,000", { patch: 16, examples: 200_000 }),
  zca(8, 100_000),
  zca(32, 10_000),
  ...[SMALL, MNIST].map((size) => onModel("encode", "encode", size, 1)),
  ...[SMALL, MNIST].map((size) => onModel("reconstruct", "reconstruct", size, 2)),
  ...[SMALL, DIGITS].map((size) => onModel("cost f64,", "cost", size, 2 * 5)),
  ...[SMALL, DIGITS].map((size) => onModel("cost f32,", "fastCost", size, 5)),
  ...["right", "wrong", "unexplained"].flatMap((kind) => [check(kind, SMALL), check(kind, DIGITS)]),
  copyModel(25, "npz"),
  copyModel(1024, "npz"),
  copyModel(1024, "mat"),
  { ...onModel("matrix saved,", "saveMatrix", MNIST, 0), name: "matrix of 60,000 digits, saved" },
];
