/** `npm test`: installs what is missing and runs every check. `npm test -- lint node` runs some. */

import { installBuildTools, installTestTools, WASM_TARGET } from "./rust-tools.ts";
import { main, run } from "./shell.ts";
import { installPrograms } from "./system-packages.ts";
import { buildModule } from "./wasm-modules.ts";

const clippy = (...args: string[]) =>
  run("cargo", ["clippy", "--locked", ...args, "--", "-D", "warnings"]);

const CHECKS: Record<string, () => void> = {
  lint() {
    run("cargo", ["fmt", "--check"]);
    run("biome", ["ci", "--error-on-warnings"]);
    // The benchmark takes its types from its own module.
    buildModule("bench");
    run("npm", ["run", "typecheck"]);
    clippy("--all-targets", "--all-features");
    clippy("--all-targets", "--all-features", "--target", WASM_TARGET);
    clippy("--no-default-features", "--features", "files", "--target", WASM_TARGET);
    run("cargo", ["doc", "--locked", "--no-deps"], { RUSTDOCFLAGS: "-D warnings" });
  },
  rust: () => run("cargo", ["test", "--locked"]),
  wasm: () => run("wasm-pack", ["test", "--headless", "--chrome"]),
  node: () => run("vitest", ["run", "tests/node"]),
  // Browsers on a busy machine drop an input now and then. The report marks each second try.
  e2e: () => run("vitest", ["run", "tests/e2e", "--retry", "1"]),
};

await main(() => {
  const names = Object.keys(CHECKS);
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no check ${unknown}: choose from ${names.join(", ")}.`);

  installPrograms();
  installBuildTools();
  installTestTools();
  run("npm", ["run", "build"]);

  const failed = chosen.filter((name) => !passes(name));
  if (failed.length > 0) throw new Error(`\nFailed checks: ${failed.join(", ")}.`);
  console.log(`\nPassed: ${chosen.join(", ")}.`);
});

function passes(name: string): boolean {
  console.log(`\n== ${name} ==`);
  try {
    CHECKS[name]();
    return true;
  } catch (error) {
    console.error((error as Error).message);
    return false;
  }
}
