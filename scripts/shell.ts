/** Runs other programs from the project's root, with the project's own tools first on PATH. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../lib/format.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const TOOLS = join(ROOT, ".tools");
export const IS_ROOT_USER = process.getuid?.() === 0;

export const USER_PATH = (process.env.PATH ?? "").split(delimiter);

const searchPath = [join(TOOLS, "bin"), join(ROOT, "node_modules", ".bin"), ...USER_PATH];
const options = { cwd: ROOT, env: { ...process.env, PATH: searchPath.join(delimiter) } };

/** Runs a program with its output shown, and rejects if it fails. */
export async function run(program: string, args: string[], env: Record<string, string> = {}) {
  const child = spawn(program, args, {
    ...options,
    env: { ...options.env, ...env },
    stdio: "inherit",
  });
  const [status] = await once(child, "close").catch((error) => {
    throw new Error(`Could not run ${program}: ${messageOf(error)}`);
  });
  if (status !== 0) throw new Error(`Failed: ${program} ${args.join(" ")}`);
}

/** What a program prints, or null if it is missing or fails. */
export function outputOf(program: string, args: string[]): string | null {
  const { status, stdout } = spawnSync(program, args, { ...options, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

/** The full paths of those of these programs that are on PATH. A name may be a full path. */
export function findPrograms(names: string[], folders = searchPath): string[] {
  return names
    .flatMap((name) => (name.includes("/") ? name : folders.map((folder) => join(folder, name))))
    .filter(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs a script's work, and reports a failure as one line. */
export async function main(work: () => void | Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
