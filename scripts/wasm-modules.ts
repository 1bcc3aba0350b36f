/** Compiles the crate into its WebAssembly modules and their JavaScript glue. */

import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { cargoArtifact, installWasmTarget, WASM_TARGET } from "./rust-tools.ts";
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
}

const bothSimdBuilds = (feature: string): Module["builds"] => ({
  [`${feature}-simd128`]: { feature },
  [`${feature}-relaxed`]: { feature, relaxedSimd: true },
});

/** The largest comes first, so that its glue is made while the others compile. */
const MODULES = {
  files: { folder: "lib/wasm", builds: { files: { feature: "files" } } },
  engine: { folder: "lib/wasm", builds: bothSimdBuilds("engine") },
  bench: { folder: "build/bench-wasm", builds: bothSimdBuilds("bench") },
} satisfies Record<string, Module>;

export type ModuleName = keyof typeof MODULES;
export const MODULE_NAMES = Object.keys(MODULES) as ModuleName[];
export const SHIPPED_MODULES: ModuleName[] = ["files", "engine"];

/**
 * For src/kernel/tile.rs. Without the first, LLVM gathers the loads before the arithmetic, which
 * spills registers. Without the second, it takes the constant offsets out of the loads.
 */
const KERNEL_FLAGS = ["-C", "llvm-args=-pre-RA-sched=source", "-C", "llvm-args=-disable-lsr"];
/** The first screen waits for the engine, which is 7% smaller when compiled in one piece. */
const SMALL_FLAGS = ["-C", "codegen-units=1"];
const RECIPE_FILES = [
  "Cargo.toml",
  "Cargo.lock",
  "scripts/wasm-modules.ts",
  "scripts/bindgen/main.rs",
];

/** Builds those of the modules that are not up to date. */
export async function buildModules(names: ModuleName[]): Promise<void> {
  const stale = names.filter((name) => !isUpToDate(name));
  if (stale.length === 0) return;
  await installWasmTarget();
  mkdirSync(join(ROOT, "build"), { recursive: true });
  const scratch = mkdtempSync(join(ROOT, "build", "wasm-"));
  // Cargo often leaves a core idle, so the tool and the glue are made beside the modules.
  const tool = cargoArtifact("build", ["--locked", "--package", "bindgen", "--profile", "tool"]);
  const jobs: Promise<unknown>[] = [tool];
  let compiled: Promise<unknown> = Promise.resolve();
  for (const name of stale) {
    const compilation = compiled.then(() => compile(name, scratch));
    jobs.push(Promise.all([compilation, tool]).then((made) => publish(name, scratch, ...made)));
    compiled = compilation;
  }
  await Promise.allSettled(jobs);
  rmSync(scratch, { recursive: true });
  await Promise.all(jobs);
}

/** Leaves each of the module's builds in `scratch`, and returns what they were made from. */
async function compile(name: ModuleName, scratch: string) {
  const { builds }: Module = MODULES[name];
  const [startedAt, inputs, stems] = [Date.now(), new Set(RECIPE_FILES), Object.keys(builds)];
  for (const stem of stems) {
    const { feature, relaxedSimd } = builds[stem];
    const artifact = await cargoArtifact("rustc", [
      ...["--locked", "--lib", "--release", "--target", WASM_TARGET],
      ...[
        "--crate-type",
        "cdylib",
        "--no-default-features",
        "--features",
        `${feature},file-crates`,
      ],
      // Only this crate gets these flags, so all builds share their compiled dependencies.
      ...["--", "-C", `target-feature=+simd128${relaxedSimd ? ",+relaxed-simd" : ""}`],
      ...KERNEL_FLAGS,
      ...(name === "files" ? [] : SMALL_FLAGS),
    ]);
    copyFileSync(artifact, join(scratch, `${stem}.wasm`));
    for (const source of sourcesOf(artifact)) inputs.add(source);
  }
  return { startedAt, inputs: [...inputs], stems };
}

type Compiled = Awaited<ReturnType<typeof compile>>;

/** Makes the glue, and moves it and the gzipped builds into the module's folder. */
async function publish(
  name: ModuleName,
  scratch: string,
  { stems, ...stamp }: Compiled,
  bindgen: string,
) {
  const outputs = new Map<string, Buffer>();
  for (const stem of stems) {
    await run(bindgen, [join(scratch, `${stem}.wasm`), scratch, name]);
    const wasm = readFileSync(join(scratch, `${name}_bg.wasm`));
    outputs.set(`${stem}.bin`, gzipSync(wasm, { level: 9 }));
    for (const file of [`${name}.js`, `${name}.d.ts`]) {
      const glue = readFileSync(join(scratch, file));
      if (outputs.get(file)?.equals(glue) === false) {
        throw new Error(`The builds of ${name} must share ${file}, but theirs differ.`);
      }
      outputs.set(file, glue);
    }
    if (name === "files") outputs.set("tables.ts", await tables(join(scratch, "files.js"), wasm));
  }
  const { folder } = MODULES[name];
  mkdirSync(join(ROOT, folder), { recursive: true });
  // Renaming is atomic, so a running page or test never reads half a file.
  for (const [file, bytes] of outputs) {
    writeFileSync(join(scratch, file), bytes);
    renameSync(join(scratch, file), join(ROOT, folder, file));
  }
  writeStamp(name, { ...stamp, outputs: [...outputs.keys()].map((file) => join(folder, file)) });
}

/** The settings and limits as source code, for a thread that has loaded no module. */
async function tables(gluePath: string, module: Buffer): Promise<Buffer> {
  const glue = await import(pathToFileURL(gluePath).href);
  glue.initSync({ module });
  const constant = `export const TABLES: Tables = ${JSON.stringify(glue.tables(), null, 2)};`;
  return Buffer.from(`import type { Tables } from "./files.js";\n\n${constant}\n`);
}

/** The source files of a module, from the Makefile rule that cargo leaves beside it. */
function sourcesOf(artifact: string): string[] {
  const [, ...sources] = readFileSync(artifact.replace(/wasm$/, "d"), "utf8")
    .trim()
    .split(/(?<!\\) /);
  return sources.map((path) => relative(ROOT, path.replaceAll("\\ ", " ")));
}
