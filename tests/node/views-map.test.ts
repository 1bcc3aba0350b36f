import { expect, test } from "vitest";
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
import { judge } from "../../www/views/side-runs/verdict.ts";
import { noise } from "../support/files.ts";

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

test.each(["rows", "columns"])("edges are told from dots in an oblong tile, by %s", (order) => {
  const tile = { width: 12, height: 7, channels: 1, order };
  const verdictOf = (shade, collapsed = false) => {
    const place = (at) =>
      order === "rows" ? [at % 12, Math.floor(at / 12)] : [Math.floor(at / 7), at % 7];
    return judge(
      Float32Array.from({ length: 84 }, (_, at) => shade(...place(at))),
      [collapsed],
      tile,
    );
  };
  expect(verdictOf((x) => +(x === 5))).toBe("structure");
  expect(verdictOf((_, y) => +(y === 3))).toBe("structure");
  expect(verdictOf((x, y) => +(x + y === 8))).toBe("structure");
  expect(verdictOf((x, y) => +(x === 5 && y === 3))).toBe("noise");
  expect(verdictOf(noise)).toBe("noise");
  expect(verdictOf((x) => +(x === 5), true)).toBe("collapse");
});

test("the default map shows the band, for under 20 times the evaluations of one run", async () => {
  const dataset = await prepare(await loadPresetSource("natural"), NATURAL);
  async function finish(settings, mostEvaluations) {
    let last: SideRunProgress;
    await sideRun(dataset, settings, mostEvaluations, (progress) => {
      last = progress;
    });
    return { verdict: last.outcome.verdict, evaluations: last.history.at(-1).evaluations };
  }

  let evaluations = 0;
  for (const { settings } of planCells("lambda", "rho", NATURAL)) {
    const cell = await finish(settings, MOST_EVALUATIONS);
    evaluations += cell.evaluations;
    // Edges lie near λ/ρ = 0.01. The cells at 0.003 are on the band's rim, and may go either way.
    const ratio = settings.lambda / settings.rho;
    if (ratio < 0.002) expect(cell.verdict).toBe("noise");
    else if (ratio > 0.02) expect(cell.verdict).toBe("collapse");
    else if (ratio > 0.005) expect(cell.verdict).toBe("structure");
  }
  expect(evaluations).toBeLessThan(20 * (await finish(NATURAL, Infinity)).evaluations);
}, 400_000);
