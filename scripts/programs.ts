/** Finds the installed programs that the tests and the benchmark drive. */

import { findPrograms, outputOf } from "./shell.ts";

const candidates = (setting: string | undefined, names: string[]) =>
  findPrograms(setting ? [setting] : names);

export const findChrome = (): string | undefined =>
  candidates(process.env.CHROME_PATH, [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ])[0];

/** Chrome without its own windows, which opens a page in half the time. Any Chrome will do instead. */
export const findHeadlessChrome = (): string | undefined =>
  candidates(process.env.CHROME_PATH, ["chromium-headless-shell"])[0] ?? findChrome();

export const findChromedriver = (): string | undefined => findPrograms(["chromedriver"])[0];

export const findFirefox = (): string | undefined =>
  candidates(process.env.FIREFOX_PATH, [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ])[0];

/** The WebDriver of WebKitGTK, which has no headless mode and so needs Xvfb's display. */
export const findWebKitDriver = (): string | undefined =>
  findPrograms(["Xvfb"])[0] && findPrograms(["WebKitWebDriver"])[0];

export const findOctave = (): string | undefined => findPrograms(["octave-cli", "octave"])[0];

/** The first Python on PATH that has NumPy, SciPy and `modules`, which need not be the first of all. */
export const findPython = (...modules: string[]): string | undefined =>
  findPrograms(["python3"]).find(
    (python) => outputOf(python, ["-c", `import ${["numpy", "scipy", ...modules]}`]) !== null,
  );
