import { chromium } from "playwright-core";
import { findHeadlessChrome } from "../../scripts/programs.ts";

export function launchChromium(args: string[] = [], executablePath = findHeadlessChrome()) {
  if (!executablePath) throw new Error("No Chrome was found: install one, or set CHROME_PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}
