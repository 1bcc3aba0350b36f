/** Installs Debian's build of the programs that are missing, or says how to. */

import {
  findChrome,
  findChromedriver,
  findFirefox,
  findOctave,
  findPython,
  findWebKitDriver,
} from "./programs.ts";
import { findPrograms, IS_ROOT_USER, run } from "./shell.ts";

const PROGRAMS = {
  Chrome: { find: findChrome, packages: ["chromium", "chromium-headless-shell"] },
  ChromeDriver: { find: findChromedriver, packages: ["chromium-driver"] },
  Firefox: { find: findFirefox, packages: ["firefox-esr"] },
  // Other systems have no WebKitGTK, and skip its test.
  WebKit: {
    find: () => process.platform !== "linux" || findWebKitDriver(),
    packages: ["webkit2gtk-driver", "xvfb"],
  },
  Octave: { find: findOctave, packages: ["octave"] },
  "NumPy with SciPy": { find: findPython, packages: ["python3-numpy", "python3-scipy"] },
  Pillow: { find: () => findPython("PIL"), packages: ["python3-pil"] },
};

export type Program = keyof typeof PROGRAMS;

export async function installPrograms(wanted: Program[]): Promise<void> {
  const missing = wanted.filter((name) => !PROGRAMS[name].find());
  if (missing.length === 0) return;
  const install = [
    ...["install", "-y", "--no-install-recommends"],
    ...missing.flatMap((name) => PROGRAMS[name].packages),
  ];
  if (!IS_ROOT_USER || findPrograms(["apt-get"]).length === 0) {
    throw new Error(
      `Not found: ${missing.join(", ")}. On Debian, run:\nsudo apt-get ${install.join(" ")}`,
    );
  }
  await run("apt-get", ["update"]);
  await run("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
}
