/** `sparse-autoencoder check FILE` */

import { Command, Option } from "commander";
import { type CheckReport, checkWorkspace, testProblem } from "../lib/check.ts";
import * as wording from "../lib/check-wording.ts";
import type { ModelFormat } from "../lib/files/types.ts";
import { fileInputs } from "./inputs.ts";
import { writeOutput } from "./outputs.ts";
import { note, printable } from "./terminal.ts";

/** Status 1 means a wrong answer and nothing else, so that a teacher's script can rely on it. */
const STATUS = { right: 0, wrong: 1, unchecked: 2 };

interface Flags {
  json?: boolean;
  testProblem?: ModelFormat;
}

export function checkCommand(): Command {
  return new Command("check")
    .description("tell what is wrong with your own cost function, from a saved workspace")
    .argument("[file]", "a workspace with theta, patches, cost and grad")
    .option("--json", "print the answer as JSON")
    .addOption(
      new Option(
        "--test-problem <format>",
        "write test-problem.mat or .npz here, and print the lines that solve it",
      ).choices(["mat", "npz"]),
    )
    .addHelpText(
      "after",
      "\nThe exit status is 0 if right, 1 if wrong, and 2 if it cannot be checked.",
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : STATUS.unchecked))
    .action((path: string | undefined, flags: Flags) =>
      run(path, flags).catch(({ message }: Error) => {
        note(`error: ${message}`);
        if (flags.json) printJson({ verdict: null, mistakes: [], error: message });
        process.exitCode = STATUS.unchecked;
      }),
    );
}

async function run(path: string | undefined, flags: Flags): Promise<void> {
  if (flags.testProblem && path === undefined) return writeTestProblem(flags.testProblem);
  if (flags.testProblem || path === undefined) {
    throw new Error("Name either a saved workspace or --test-problem.");
  }
  const [input] = await fileInputs([path]);
  if (input?.name !== path) throw new Error(`${path} is a folder: name one saved workspace.`);
  const report = await checkWorkspace(input);
  if (flags.json)
    printJson({ ...report, blocks: report.blocks.map(({ points, ...block }) => block) });
  else
    console.log(
      paragraphsOf(report)
        .map((lines) => lines.map(printable).join("\n"))
        .join("\n\n"),
    );
  process.exitCode = STATUS[report.verdict];
}

async function writeTestProblem(format: ModelFormat): Promise<void> {
  await writeOutput(`test-problem.${format}`, await testProblem(format));
  note(`Run these lines beside your own function, then check check.${format}:`);
  console.log(wording.TEST_PROBLEM_LINES[format]);
}

function paragraphsOf(report: CheckReport): string[][] {
  const rows = wording
    .rowsOf(report)
    .map(
      ({ name, right, detail }) => `  ${name.padEnd(4)}  ${right ? "right" : "WRONG"}  ${detail}`,
    );
  const findings = report.findings.map((finding) => [
    `${finding.id}: ${wording.describeFinding(finding)}`,
    `  Right: ${finding.formula}`,
    `  See the step "${finding.step}" of the page's walk-through.`,
  ]);
  const undetectable = wording.describeUndetectable(report);
  const paragraphs = [
    [wording.headline(report), wording.whatWasChecked(report)],
    rows,
    [wording.describeSteps(report)],
    ...findings,
    [wording.describeUnexplained(report)],
    [undetectable && `${undetectable} Get it with --test-problem mat (or npz).`],
    report.notes.map(({ text }) => `Note: ${text}`),
  ];
  return paragraphs
    .map((lines) => lines.filter((line) => line !== null))
    .filter((lines) => lines.length > 0);
}

function printJson(value: object): void {
  console.log(JSON.stringify(value));
}
