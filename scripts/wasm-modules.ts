/** Compiles the crate into its WebAssembly modules and their JavaScript glue. */

import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { WASM_TARGET } from "./rust-tools.ts";
import { ROOT, run } from "./shell.ts";
import { isUpToDate, writeStamp } from "./stamp.ts";

interface Build {
  /** The crate's feature that it turns on. */
  feature: string;
  relaxedSimd?: true;
}

interface Module {
  folder: string;
  /** By the name of the file. They share one glue, so a thread can load any one of them. */
  builds: Record<string, Build>;
  optimise: "speed" | "size";
}

const bothSimdBuilds = (feature: string): Module["builds"] => ({
  [`${feature}-simd128`]: { feature },
  [`${feature}-relaxed`]: { feature, relaxedSimd: true },
});

const MODULES = {
  engine: { folder: "lib/wasm", builds: bothSimdBuilds("engine"), optimise: "speed" },
  files: {
    folder: "lib/wasm",
    builds: { "files-full": { feature: "all-formats" }, "files-basic": { feature: "files" } },
    optimise: "size",
  },
  bench: { folder: "build/bench-wasm", builds: bothSimdBuilds("bench"), optimise: "speed" },
} satisfies Record<string, Module>;

export type ModuleName = keyof typeof MODULES;
export const MODULE_NAMES = Object.keys(MODULES) as ModuleName[];
export const SHIPPED_MODULES: ModuleName[] = ["engine", "files"];

/**
 * For src/kernel/tile.rs. Without the first, LLVM gathers the loads before the arithmetic, which
 * spills registers. Without the second, it takes the constant offsets out of the loads.
 */
const KERNEL_FLAGS = ["-C", "llvm-args=-pre-RA-sched=source", "-C", "llvm-args=-disable-lsr"];
const TARGET_DIR = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const ARTIFACT = join(TARGET_DIR, WASM_TARGET, "release", "sparse_autoencoder");
const RECIPE_FILES = ["Cargo.toml", "Cargo.lock", "scripts/wasm-modules.ts"];

/** Builds a module unless it is up to date. `quick` compiles incrementally, without LTO. */
export function buildModule(name: ModuleName, quick = false): void {
  if (isUpToDate(name, quick ? ["quick", "full"] : ["full"])) return;
  const module: Module = MODULES[name];
  const startedAt = Date.now();
  mkdirSync(join(ROOT, module.folder), { recursive: true });
  mkdirSync(join(ROOT, "build"), { recursive: true });
  const scratch = mkdtempSync(join(ROOT, "build", `${name}-`));
  try {
    const outputs = new Map<string, Buffer>();
    const inputs = new Set(RECIPE_FILES);
    for (const [stem, build] of Object.entries(module.builds)) {
      compile(module, build, quick);
      for (const source of compiledSources()) inputs.add(source);
      const wasm = bind(name, scratch);
      outputs.set(`${stem}.bin`, gzipSync(readFileSync(wasm), { level: 9 }));
      for (const file of [`${name}.js`, `${name}.d.ts`]) {
        const glue = readFileSync(join(scratch, file));
        if (outputs.get(file)?.equals(glue) === false) {
          throw new Error(`The builds of ${name} must share ${file}, but theirs differ.`);
        }
        outputs.set(file, glue);
      }
    }
    // Renaming is atomic, so a running page or test never reads half a file.
    for (const [file, bytes] of outputs) {
      writeFileSync(join(scratch, file), bytes);
      renameSync(join(scratch, file), join(ROOT, module.folder, file));
    }
    writeStamp(name, {
      recipe: quick ? "quick" : "full",
      startedAt,
      inputs: [...inputs],
      outputs: [...outputs.keys()].map((file) => join(module.folder, file)),
    });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function compile({ optimise }: Module, { feature, relaxedSimd }: Build, quick: boolean): void {
  const profile = [
    ...(optimise === "size" ? ['opt-level="s"'] : []),
    ...(quick ? ["lto=false", "codegen-units=16", "incremental=true"] : []),
  ];
  run("cargo", [
    ...["rustc", "--lib", "--release", "--target", WASM_TARGET, "--crate-type", "cdylib"],
    ...["--no-default-features", "--features", feature],
    ...profile.flatMap((setting) => ["--config", `profile.release.${setting}`]),
    // Only this crate gets the flag, so both builds share their compiled dependencies.
    ...["--", "-C", `target-feature=+simd128${relaxedSimd ? ",+relaxed-simd" : ""}`],
    ...(optimise === "speed" ? KERNEL_FLAGS : []),
  ]);
}

/** The source files of the last compilation, from the Makefile rule that cargo leaves. */
function compiledSources(): string[] {
  const [, ...sources] = readFileSync(`${ARTIFACT}.d`, "utf8")
    .trim()
    .split(/(?<!\\) /);
  return sources.map((path) => relative(ROOT, path.replaceAll("\\ ", " ")));
}

/** Writes the glue into `folder`, and returns the path of the module that goes with it. */
function bind(name: ModuleName, folder: string): string {
  run("wasm-bindgen", [
    ...[`${ARTIFACT}.wasm`, "--target", "web", "--out-dir", folder, "--out-name", name],
    ...["--omit-default-module-path", "--remove-name-section", "--remove-producers-section"],
    // A reader that runs out of memory traps, and must then be replaced by a fresh instance.
    ...(name === "files" ? ["--experimental-reset-state-function"] : []),
  ]);
  return join(folder, `${name}_bg.wasm`);
}
