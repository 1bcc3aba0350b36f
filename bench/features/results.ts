/** What was measured of a job, as figures and as a row of docs/performance-of-features.md. */

import type { Figure } from "../figures.ts";
import type { Usage } from "../measure.ts";
import type { Answered } from "./programs.ts";

const TARGET = 2;

export type Pair<T> = [ours: T, plain: T];

export interface Result {
  name: string;
  library: Pair<Omit<Answered, "answer">>;
  command?: Pair<Usage>;
  pageMs?: number;
  /** The time of the job's multiply-adds at the limit of 128-bit vectors. */
  limitMs?: number;
}

const COLUMNS = ["library", "its memory", "command", "its memory", "page"];

/** For each of `COLUMNS` that the job has. */
function pairsOf({ library, command, pageMs }: Result): Pair<number>[] {
  const usages = (command ? [library, command] : [library]).flatMap(([ours, plain]) => [
    [ours.ms, plain.ms],
    [ours.megabytes, plain.megabytes],
  ]);
  return [...usages, ...(command && pageMs ? [[pageMs, command[1].ms]] : [])] as Pair<number>[];
}

export function figuresOf(result: Result): Figure[] {
  return pairsOf(result).map(([ours, plain], column) => ({
    name: `${result.name}: ${COLUMNS[column]}`,
    value: ours / plain,
    unit: "×",
    target: { atMost: TARGET },
  }));
}

export function tableOf(results: Result[]): string {
  const head = [
    "Job",
    "Library, s",
    "MB",
    "Command, s",
    "MB",
    "Page, s",
    "Task alone, s",
    "Limit, s",
  ];
  const rows = results.map((result) => {
    const pairs = pairsOf(result);
    const cells = COLUMNS.map((_, at) => (pairs[at] ? cell(pairs[at], at % 2 === 1) : ""));
    const alone = result.library.map(({ taskMs }) => seconds(taskMs)).join(" / ");
    return [result.name, ...cells, alone, result.limitMs ? seconds(result.limitMs) : ""];
  });
  const lines = [head, head.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

function cell([ours, plain]: Pair<number>, isMemory: boolean): string {
  const ratio = `${(ours / plain).toFixed(1)}×`;
  return `${isMemory ? Math.round(ours) : seconds(ours)} (${ours > TARGET * plain ? `**${ratio}**` : ratio})`;
}

function seconds(ms: number): string {
  return String(Number((ms / 1000).toPrecision(2)));
}
