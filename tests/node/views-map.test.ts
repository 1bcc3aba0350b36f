import { expect, test } from "vitest";
import { judgeFor } from "../../lib/appearance.ts";
import { prepare } from "../../lib/prepare.ts";
import { loadPresetSource } from "../../lib/presets.ts";
import { checkSettings, presetSettings } from "../../lib/settings.ts";
import {
  affordableWorkers,
  axisValues,
  LADDERS,
  MOST_EVALUATIONS,
  planCells,
} from "../../www/views/map/plan.ts";
import { type SideRunProgress, sideRun } from "../../www/views/side-runs/side-run.ts";

const NATURAL = presetSettings("natural");

test("an axis lies round the present value, and within the setting's range", () => {
  expect(axisValues("lambda", NATURAL)).toEqual([1e-5, 3e-5, 1e-4, 3e-4, 1e-3]);
  expect(axisValues("rho", NATURAL)).toEqual([0.001, 0.003, 0.01, 0.03, 0.1]);
  expect(axisValues("lambda", { ...NATURAL, lambda: 0 })[2]).toBe(1e-4);
  expect(axisValues("lambda", presetSettings("digits"))[2]).toBe(3e-3);

  const least = { ...NATURAL, lambda: 1e-6, rho: 0.001, beta: 0, hidden: 1 };
  const most = { ...NATURAL, lambda: 0.1, rho: 0.5, beta: 30, hidden: 1024 };
  for (const settings of [least, most]) {
    for (const name of Object.keys(LADDERS)) {
      const values = axisValues(name, settings);
      expect(new Set(values).size).toBe(5);
      for (const value of values) checkSettings({ ...settings, [name]: value });
    }
  }
});

test("large data gets fewer workers, and a map too large to keep is refused", () => {
  const cells = planCells("lambda", "rho", NATURAL);
  expect(affordableWorkers(cells, { visible: 64, count: 10_000 }, 16)).toBe(4);
  expect(affordableWorkers(cells, { visible: 64, count: 10_000 }, 2)).toBe(2);
  expect(affordableWorkers(cells, { visible: 192, count: 1_000_000 }, 16)).toBe(1);
  const huge = planCells("lambda", "rho", { ...NATURAL, hidden: 1024 });
  expect(() => affordableWorkers(huge, { visible: 3072, count: 100 }, 2)).toThrow(
    /limit is 500 MB/,
  );
});

test("the default map shows the band, for under 20 times the evaluations of one run", async () => {
  const dataset = await prepare(await loadPresetSource("natural"), NATURAL);
  const judge = await judgeFor(dataset, "images");
  async function finish(settings, mostEvaluations) {
    let last: SideRunProgress;
    await sideRun(dataset, judge, settings, mostEvaluations, (progress) => {
      last = progress;
    });
    return { appearance: last.outcome.appearance, evaluations: last.history.at(-1).evaluations };
  }

  let evaluations = 0;
  for (const { settings } of planCells("lambda", "rho", NATURAL)) {
    const cell = await finish(settings, MOST_EVALUATIONS);
    evaluations += cell.evaluations;
    // Edges lie near λ/ρ = 0.01. Those at 0.003 and 0.03 are on its rims, and may go either way.
    const ratio = settings.lambda / settings.rho;
    if (ratio < 0.002) expect(cell.appearance).toMatch(/speckle|blobs/);
    else if (ratio > 0.05) expect(cell.appearance).toBe("collapse");
    else if (ratio > 0.02) expect(cell.appearance).toMatch(/edges|collapse/);
    else if (ratio > 0.005) expect(cell.appearance).toBe("edges");
  }
  expect(evaluations).toBeLessThan(20 * (await finish(NATURAL, Infinity)).evaluations);
}, 400_000);
