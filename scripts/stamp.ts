/** Remembers which files a build read, so that it can be skipped until one of them changes. */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT } from "./shell.ts";

interface Stamp {
  files: string[];
  digest: string;
}

const stampPath = (name: string) => join(ROOT, "build", "stamps", `${name}.json`);

function digestOf(files: string[]): string {
  const hash = createHash("sha256");
  for (const file of files) {
    const path = resolve(ROOT, file);
    hash.update(existsSync(path) ? readFileSync(path) : "missing");
  }
  return hash.digest("hex");
}

/** Whether `name` was built, and its inputs and outputs are unchanged. */
export function isUpToDate(name: string): boolean {
  if (!existsSync(stampPath(name))) return false;
  const stamp: Stamp = JSON.parse(readFileSync(stampPath(name), "utf8"));
  return stamp.digest === digestOf(stamp.files);
}

export function writeStamp(
  name: string,
  build: { startedAt: number; inputs: string[]; outputs: string[] },
): void {
  const files = [...build.inputs, ...build.outputs];
  const editedMeanwhile = build.inputs.some(
    (file) => statSync(resolve(ROOT, file)).mtimeMs > build.startedAt,
  );
  const digest = editedMeanwhile ? "" : digestOf(files);
  mkdirSync(dirname(stampPath(name)), { recursive: true });
  writeFileSync(stampPath(name), JSON.stringify({ files, digest }));
}
