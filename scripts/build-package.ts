/** Lays out the library and the command as JavaScript, beside their wasm, data and site. */

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { main, ROOT, run } from "./shell.ts";

const PACKAGE = join(ROOT, "build", "package");
const WORKER_ADDRESS = /(new URL\(\s*"[^"]+)\.ts"/g;

await main(() => {
  rmSync(PACKAGE, { recursive: true, force: true });
  run("tsc", ["--project", "tsconfig.package.json"]);

  // tsc rewrites the extensions of imports, but not those of workers.
  for (const file of readdirSync(PACKAGE, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".js")) continue;
    const path = join(PACKAGE, file);
    writeFileSync(path, readFileSync(path, "utf8").replace(WORKER_ADDRESS, '$1.js"'));
  }

  const folders = { "lib/wasm": "lib/wasm", data: "data", dist: process.env.SITE_DIR ?? "dist" };
  for (const [to, from] of Object.entries(folders)) {
    cpSync(resolve(ROOT, from), join(PACKAGE, to), { recursive: true });
  }
});
