/** Only a recent WebKit can be run, so the site is checked against Safari 16.4's documented support. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { missingFromScripts, missingFromStyles, type Target } from "../support/compatibility.ts";
import { SITE_DIR } from "../support/site.ts";

const MAC: Target = ["safari", 16.4];
const PHONE: Target = ["safari_ios", 16.4];

/** wasm-bindgen's glue asks whether it exists first. */
const GUARDED = ["Symbol.dispose"];

function builtFiles(extension: string) {
  const names = readdirSync(SITE_DIR, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => name.endsWith(extension));
  expect(files).not.toEqual([]);
  return files.map((name) => readFileSync(join(SITE_DIR, name), "utf8"));
}

describe.each([MAC, PHONE])("%s %s", (...target) => {
  test("has every web API that the scripts use", () => {
    const missing = missingFromScripts(builtFiles(".js"), target);
    expect(missing.filter((name) => !GUARDED.includes(name))).toEqual([]);
  });
});

test("Safari 16.4 has all that the style sheets use", () => {
  // The build writes -webkit-user-select. Safari's scroll bars take no room, and it has no scroll
  // anchoring to turn off.
  const harmless = /^(user-select|scrollbar-gutter|overflow-anchor):/;
  const missing = builtFiles(".css").flatMap((code) => missingFromStyles(code, MAC));
  expect(missing.filter((name) => !harmless.test(name))).toEqual([]);
});

test("the search notices what came after 16.4, and only that", () => {
  const script = `requestIdleCallback(f); Promise.withResolvers(); AbortSignal.any([]);
    a.checkVisibility(); navigator.gpu; new Float16Array(1)`;
  expect(missingFromScripts([script], MAC)).toEqual(
    expect.arrayContaining([
      "requestIdleCallback",
      "Promise.withResolvers",
      "AbortSignal.any",
      ".checkVisibility()",
      "navigator.gpu",
      "Float16Array",
    ]),
  );
  expect(missingFromScripts(["Promise.any([]); new OffscreenCanvas(1, 1)"], MAC)).toEqual([]);
  const styles = "a:has(b){color:light-dark(red,blue);text-wrap:balance}@starting-style{a{top:0}}";
  expect(missingFromStyles(styles, MAC).sort()).toEqual([
    "@starting-style",
    "light-dark(",
    "text-wrap:",
    "text-wrap:balance",
  ]);
});
