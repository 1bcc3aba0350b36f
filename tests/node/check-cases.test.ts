/** The sample workspaces, through the library and the command. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TEST_PROBLEM_LINES } from "../../lib/check-wording.ts";
import { runCommand, useFolder } from "../support/command.ts";
import { checkFile, sampleWorkspace } from "../support/workspaces.ts";

const folder = useFolder();

test.each([
  ["right.mat", []],
  ["right-row-major.npz", [], "row-major"],
  ["no-half.mat", ["no-half"]],
  ["no-half-octave-text.mat", ["no-half"]],
  ["no-mean.mat", ["no-mean"]],
  ["bias-decay.mat", ["bias-decay"]],
  ["no-beta-in-delta.mat", ["no-beta-in-delta"]],
  ["first-draft.mat", ["no-half", "no-mean", "bias-not-summed", "no-decay", "no-sparsity"]],
  ["notebook.mat", ["no-half", "no-mean", "bias-not-summed"], "squared-error-only"],
])("%s has the mistakes %j", async (name, mistakes, note?: string) => {
  const report = await checkFile(sampleWorkspace(name));
  expect(report).toMatchObject({
    verdict: mistakes.length ? "wrong" : "right",
    mistakes,
    unexplained: [],
  });
  expect(report.notes.map(({ id }) => id).filter((id) => id !== "gradient-length")).toEqual(
    note ? [note] : [],
  );
});

test.each([
  ["no-half.mat", true, false],
  ["no-mean.mat", false, true],
  ["bias-decay.mat", true, true],
])("%s is placed in the cost (%s) and the gradient (%s)", async (name, inCost, inGradient) => {
  const [finding] = (await checkFile(sampleWorkspace(name))).findings;
  expect([finding.inCost !== null, finding.inGradient !== null]).toEqual([inCost, inGradient]);
});

test("an unknown mistake gets its block and no guess", async () => {
  const report = await checkFile(sampleWorkspace("unknown-b1.mat"));
  expect(report).toMatchObject({ verdict: "wrong", mistakes: [], unexplained: ["b1"] });
  expect(report.blocks.map(({ right }) => right)).toEqual([true, true, false, true]);
});

test("the command exits with 0 for a right answer and 1 for a wrong one", async () => {
  const right = await runCommand(["check", sampleWorkspace("right.mat"), "--json"]);
  expect([right.status, JSON.parse(right.stdout)]).toMatchObject([
    0,
    { verdict: "right", mistakes: [] },
  ]);
  const wrong = await runCommand(["check", sampleWorkspace("no-half.mat")]);
  expect(wrong.status).toBe(1);
  expect(wrong.stdout).toContain("no-half: In the cost, the squared error lacks its ½.");
});

test.each([
  [[sampleWorkspace("after-training.mat")], /right for opttheta.*stale.*= sparseAutoencoderCost\(/],
  [[sampleWorkspace("../inputs/patches.mat")], /lacks theta and cost/],
  [[sampleWorkspace("../inputs/photo.JPG")], /picture/],
  [[sampleWorkspace("")], /is a folder/],
  [["absent.mat"], /no such file/],
  [["--jsno"], /unknown option/],
  [[], /saved workspace/],
])("the command exits with 2 and one line for %j", async (args, reason) => {
  const { status, stdout, stderr } = await runCommand(["check", ...args]);
  expect([status, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toMatch(reason);
});

test("the command writes the test problem and prints its lines", async () => {
  const { status, stdout } = await runCommand(["check", "--test-problem", "npz"], folder);
  expect([status, stdout.trim()]).toEqual([0, TEST_PROBLEM_LINES.npz]);
  expect(existsSync(join(folder, "test-problem.npz"))).toBe(true);
});
