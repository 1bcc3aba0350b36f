/** Every feature but training, beside the plain way. The method is in docs/performance-of-features.md. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { ROOT } from "../../scripts/shell.ts";
import { installPrograms } from "../../scripts/system-packages.ts";
import type { Figure } from "../figures.ts";
import type { Usage } from "../measure.ts";
import { JOBS, type Job } from "./jobs.ts";
import { multiplyAddsPerMs } from "./limit.ts";
import { timePage } from "./page.ts";
import { type Answered, buildPrograms, Programs } from "./programs.ts";
import { figuresOf, type Pair, type Result, tableOf } from "./results.ts";

const TABLE = "build/features.md";
const ROUNDS = 2;
/** A job whose first round takes longer than this many milliseconds has no other. */
const LONG_ROUND = 8000;
const IN_COMMAND_AND_PAGE: Job["task"][] = ["read", "prepare", "check", "copyModel"];

/** `only` holds the beginnings of the names of the jobs to run. */
export async function features(browser: Browser, siteUrl: string, only = [""]): Promise<Figure[]> {
  const jobs = JOBS.filter(({ name }) => only.some((start) => name.startsWith(start)));
  if (jobs.length === 0) {
    const names = new Set(JOBS.map(({ name }) => name.split(" ")[0]));
    throw new Error(`There is no job ${only.join(" or ")}: choose from ${[...names].join(", ")}.`);
  }
  await installPrograms(["NumPy with SciPy", "Pillow"]);
  await buildPrograms();
  const limit = await multiplyAddsPerMs();
  const programs = new Programs(mkdtempSync(join(tmpdir(), "sparse-autoencoder-")));
  try {
    const results: Result[] = [];
    for (const job of jobs) {
      console.error(`${job.name}…`);
      const result = await measure(job, programs, () =>
        timePage(browser, siteUrl, programs.folder, job),
      );
      results.push({ ...result, limitMs: job.multiplyAdds && job.multiplyAdds / limit });
    }
    const peers = `Node ${process.versions.node}, Chromium ${browser.version()}, ${await programs.versions()}`;
    const rate = `The limit is ${(limit / 1e6).toFixed(0)} billion multiply-adds a second in f32`;
    writeFileSync(join(ROOT, TABLE), `${peers}.\n${rate}.\n\n${tableOf(results)}`);
    console.error(`The table of times and memory is in ${TABLE}.`);
    return results.flatMap(figuresOf);
  } finally {
    rmSync(programs.folder, { recursive: true });
  }
}

async function measure(job: Job, programs: Programs, page: () => Promise<number>): Promise<Result> {
  await programs.makeInputs(job);
  const rounds: Omit<Result, "name">[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const library: Pair<Answered> = [await programs.library(job), await programs.plain(job)];
    const [ours, plain] = library.map(({ answer }) => answer);
    if (!(Math.abs(ours / plain - 1) <= job.tolerance)) {
      throw new Error(`${job.name}: we answer ${ours}, and the plain way ${plain}.`);
    }
    const others = IN_COMMAND_AND_PAGE.includes(job.task) && {
      command: [await programs.command(job), await programs.plainCommand(job)] as Pair<Usage>,
      pageMs: await page(),
    };
    rounds.push({ library, ...others });
    if (performance.now() - start > LONG_ROUND) break;
  }
  return { name: job.name, ...least(rounds) };
}

/** The least of each number, over values of one form. Other load only ever adds to a time. */
function least<T>(rounds: T[]): T {
  const [first] = rounds;
  if (typeof first === "number") return Math.min(...(rounds as number[])) as T;
  const keys = Object.keys(first as object) as (keyof T)[];
  const values = keys.map((key) => least(rounds.map((round) => round[key])));
  return (
    Array.isArray(first) ? values : Object.fromEntries(keys.map((key, at) => [key, values[at]]))
  ) as T;
}
