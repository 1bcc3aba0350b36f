/** `npm run bench [-- NAME... --json]`. The method is in docs/performance.md. */

import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { build, type InlineConfig, preview } from "vite";
import { findChrome } from "../scripts/programs.ts";
import { main, ROOT } from "../scripts/shell.ts";
import { installPrograms } from "../scripts/system-packages.ts";
import { buildModules, MODULE_NAMES } from "../scripts/wasm-modules.ts";
import { launchChromium } from "../tests/support/chromium.ts";
import { serveSite } from "../tests/support/site.ts";
import { dictionary } from "./dictionary/index.ts";
import { features } from "./features/index.ts";
import { type Figure, meetsTarget } from "./figures.ts";
import { firstVisit } from "./first-visit.ts";
import type { Measurement } from "./page/main.ts";
import { responsiveness } from "./responsiveness.ts";
import { digitMap, views } from "./views.ts";

const TITLES: Record<
  Measurement | "firstVisit" | "digitMap" | "page" | "views" | "features" | "dictionary",
  string
> = {
  evaluation: "One evaluation of the exercise",
  largeEvaluations: "One evaluation of larger models",
  classicResult: "To the classic result, median of five starts",
  firstVisit: "The same on a first visit to the page, median of five seeds",
  naturalMinibatch: "The same with mini-batches",
  digits: "The digits to the classic result with mini-batches, median of five starts",
  digitSliders: "The digits three passes after a slider's move, over the new minimum",
  colour: "The colour patches, each optimiser to its own end",
  grid: "The cost at 48 settings",
  workers: "One evaluation of the digits while training",
  examples: "Ten times the examples",
  dictionary: "Top-k and L1",
  page: "The page while a slider is dragged",
  views: "The views",
  digitMap: "The map of the digits",
  features: "The other features, over the plain way",
};
type Name = keyof typeof TITLES;

const BENCH_SITE: InlineConfig = {
  configFile: false,
  root: join(ROOT, "bench"),
  logLevel: "error",
  worker: { format: "es" },
  // TensorFlow.js starts its threads from the text of its own functions, which minifying breaks.
  build: { outDir: join(ROOT, "build/bench-site"), emptyOutDir: true, minify: false },
  // Its threads need shared memory, and so these headers. Ours do not.
  preview: {
    host: "127.0.0.1",
    headers: {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    },
  },
};

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { json: { type: "boolean" }, only: { type: "string", multiple: true } },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !(name in TITLES));
  if (unknown)
    throw new Error(`There is no ${unknown}: choose from ${Object.keys(TITLES).join(", ")}.`);
  const names = (positionals.length > 0 ? positionals : Object.keys(TITLES)) as Name[];

  await installPrograms(["Chrome"]);
  await buildModules(MODULE_NAMES);
  await build({ root: ROOT, logLevel: "error" });
  await build(BENCH_SITE);

  const launch = () => launchChromium([], findChrome());
  const [browser, benchSite, site] = await Promise.all([
    launch(),
    preview(BENCH_SITE),
    serveSite(),
  ]);
  const benchUrl = benchSite.resolvedUrls?.local[0] ?? "";
  const measure = async (page: Page, name: Name): Promise<Figure[]> => {
    if (name === "page") return responsiveness(page, site.url);
    if (name === "views") return views(page, site.url);
    if (name === "digitMap") return digitMap(page, site.url, benchUrl);
    if (name === "features") return features(browser, site.url, values.only);
    if (name === "dictionary") return dictionary(values.only);
    await page.goto(benchUrl);
    if (name === "firstVisit") return firstVisit(page, launch, site.url);
    return page.evaluate(`measurements.${name}()`);
  };
  try {
    const machine = `${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser.version()}`;
    if (!values.json) console.log(machine);
    const results: Record<string, unknown> = { machine };
    for (const name of names) {
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
      const figures = await measure(page, name);
      await page.close();
      results[name] = figures.map((figure) => ({
        ...figure,
        met: figure.target && meetsTarget(figure),
      }));
      if (!values.json) console.log(`\n${TITLES[name]}\n${figures.map(line).join("\n")}`);
    }
    if (values.json) console.log(JSON.stringify(results, null, 2));
  } finally {
    await Promise.all([browser.close(), benchSite.close(), site.close()]);
  }
});

function line(figure: Figure): string {
  const { name, value, unit, target } = figure;
  const amount = `${String(Number(value.toPrecision(figure.digits ?? 3))).padStart(9)} ${unit.padEnd(11)}`;
  const bound = target && ("atLeast" in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`);
  const verdict = bound ? `${meetsTarget(figure) ? "met" : "MISSED"}: ${bound}` : "";
  return `  ${name.padEnd(54)}${amount} ${verdict}`.trimEnd();
}
