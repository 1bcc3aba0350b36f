/** Finds the installed browsers that the tests and the benchmark drive. */

import { findProgram } from "./shell.ts";

const orSetting = (setting: string | undefined, names: string[]) =>
  findProgram(setting ? [setting] : names);

export const findChrome = () =>
  orSetting(process.env.CHROME_PATH, [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ]);

export const findChromedriver = () => orSetting(process.env.CHROMEDRIVER, ["chromedriver"]);

export const findFirefox = () =>
  orSetting(process.env.FIREFOX_PATH, [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ]);
