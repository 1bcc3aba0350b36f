/** Runs `npm ci` unless node_modules matches the lock file. Plain JavaScript: it runs first. */

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);

function packagesIn(lockFile) {
  const url = new URL(lockFile, root);
  return existsSync(url) ? JSON.parse(readFileSync(url, "utf8")).packages : {};
}

const installed = packagesIn("node_modules/.package-lock.json");
const isCurrent = Object.entries(packagesIn("package-lock.json")).every(
  ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
);

if (!isCurrent) {
  const command = "npm ci --include=dev --ignore-scripts";
  process.exitCode = spawnSync(command, { cwd: root, shell: true, stdio: "inherit" }).status ?? 1;
}
