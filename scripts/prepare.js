/**
 * npm runs `prepare` to pack the package and to install it from a git URL, and both need a full
 * build. It also runs it after `npm install` in a checkout, which needs none.
 */

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { sep } from "node:path";

const { npm_command, INIT_CWD = "." } = process.env;
const typedInCheckout = (realpathSync(INIT_CWD) + sep).startsWith(realpathSync(".") + sep);

if (!typedInCheckout || npm_command === "pack" || npm_command === "publish") {
  // `npm pack` prints its result on stdout, so the build's output goes to stderr.
  const stdio = ["ignore", process.stderr, process.stderr];
  process.exitCode = spawnSync("npm run build:package", { shell: true, stdio }).status ?? 1;
}
