import { describe, expect, test } from "vitest";
import { checkSettings, parseSetting, presetSettings, settingNamed } from "../../lib/settings.ts";
import { stopsOf } from "../../www/controls/stops.ts";
import { costRange, costTicks } from "../../www/figures/curve-scale.ts";
import { formatLink, parseLink } from "../../www/link.ts";
import { Pacer, rateOf } from "../../www/run/pacer.ts";
import { MOST_POINTS, REPLAY_BYTES, Timeline } from "../../www/run/timeline.ts";
import { MOST_RUNS, surplusRun } from "../../www/storage/database.ts";

function point(iteration, total, event = "step", lambda = 1e-4) {
  const cost = { total, reconstruction: total, decay: 0, sparsity: 0 };
  return { iteration, evaluations: iteration + 1, event, ...cost, lambda, beta: 3, rho: 0.01 };
}

describe("links", () => {
  test("every preset with changed settings comes back as it was", () => {
    for (const preset of ["natural", "digits", "colour"]) {
      const settings = { ...presetSettings(preset), lambda: 1.1e-6, hidden: 7, channels: 1 };
      const link = { settings, pace: "slow", embed: true };
      expect(parseLink(formatLink(link))).toEqual({ ...link, explicit: true, problems: [] });
    }
  });

  test("a preset supplies the defaults wherever it stands in the link", () => {
    expect(parseLink("#beta=1&preset=digits").settings).toMatchObject({ beta: 1, hidden: 196 });
  });

  test("a link holds the settings of its own model only", () => {
    const link = (preset, changes) =>
      formatLink({ settings: { ...presetSettings(preset), ...changes }, pace: null, embed: false });
    const others = { lambda: 0.01, decoder: "linear", optimizer: "descent", k: 7, l1: 0.5 };
    expect(link("natural", { ...others, sparsity: "topk" })).toBe("#sparsity=topk&k=7&seed=1");
    expect(link("words", { ...others, sparsity: "l1" })).toBe(
      "#preset=words&sparsity=l1&l1=0.5&seed=1",
    );
    expect(link("natural", { k: 7 })).toBe("#lambda=0.0001&beta=3&rho=0.01&seed=1");
  });

  test("a setting of another model is passed over, and named unless it is the default", () => {
    expect(parseLink("#k=7")).toMatchObject({
      settings: presetSettings("natural"),
      problems: ["The setting k needs sparsity=topk."],
    });
    expect(parseLink("#lambda=0.0001&beta=3&sparsity=l1").problems).toEqual([]);
  });

  test("bad parts are named and the rest counts", () => {
    const { settings, problems } = parseLink("#rho=2&pace=constructor&__proto__=1&%E0%A4&seed=4");
    expect(problems).toHaveLength(4);
    expect(settings).toEqual({ ...presetSettings("natural"), seed: 4 });
  });
});

test.each(["lambda", "beta", "rho"])("the stops of %s rise over its whole range", (name) => {
  const setting = settingNamed(name);
  const stops = stopsOf(setting);
  expect(stops).toEqual([...new Set(stops)].sort((a, b) => a - b));
  expect([stops[0], stops.at(-1)]).toEqual([name === "rho" ? 0.001 : 0, setting.max]);
  expect(stops).toContain(presetSettings("natural")[name]);
  for (const stop of stops) checkSettings({ ...presetSettings("natural"), [name]: stop });
});

test.each(["k", "l1"])("the stops of %s rise over its whole range", (name) => {
  const stops = stopsOf(settingNamed(name));
  expect(stops).toEqual([...new Set(stops)].sort((a, b) => a - b));
  expect([stops[0], stops.at(-1)]).toEqual(name === "k" ? [1, 256] : [0, 2]);
  for (const stop of stops) parseSetting(name, String(stop));
  expect(stops).toContain(presetSettings("natural")[name]);
});

describe("pace", () => {
  function secondsFor(iterations, pace) {
    const pacer = new Pacer(0);
    let [done, now] = [0, 0];
    for (; done < iterations; now += 16) {
      const granted = pacer.due(rateOf(pace, done), now);
      pacer.spend(granted);
      done += granted;
    }
    return now / 1000;
  }

  test("a fresh start spends three seconds on 30 iterations, yet ends 1,000 within eight", () => {
    expect(secondsFor(30, "normal")).toBeGreaterThan(3);
    expect(secondsFor(1000, "normal")).toBeLessThan(8);
    expect(secondsFor(20, "slow")).toBeCloseTo(10, 1);
  });

  test("the answer to a slider is not slowed, and a pause is not made up for", () => {
    expect(rateOf("normal", null)).toBe(Number.POSITIVE_INFINITY);
    expect(new Pacer(0).due(2, 60_000)).toBe(1);
  });
});

describe("timeline", () => {
  test("replay stays within its memory, and evenly covers the run", () => {
    const timeline = new Timeline();
    const theta = new Float32Array(300_000);
    for (let i = 0; i <= 2000; i++) timeline.add({ point: point(i, 1), model: { theta } });
    const kept = timeline.replayable.map(({ iteration }) => iteration);
    expect(kept.length * theta.byteLength).toBeLessThanOrEqual(REPLAY_BYTES);
    expect([kept[0], kept.at(-1)]).toEqual([0, 2000]);
    const gaps = kept.slice(1).map((iteration, index) => iteration - kept[index]);
    expect(Math.max(...gaps)).toBeLessThan((2.5 * 2000) / kept.length);
  });

  test("a thinned curve never joins points of different settings", () => {
    const timeline = new Timeline();
    const theta = new Float32Array(1);
    for (let i = 0; i < 3 * MOST_POINTS; i++) {
      timeline.add({
        point: point(i, 1, i % 77 ? "step" : "change", Math.floor(i / 77)),
        model: { theta },
      });
    }
    const { points } = timeline;
    expect(points.length).toBeLessThanOrEqual(MOST_POINTS);
    expect(points.at(-1).iteration).toBe(3 * MOST_POINTS - 1);
    for (const [index, { lambda, event }] of points.entries()) {
      expect(event === "step").toBe(lambda === points[index - 1]?.lambda);
    }
  });

  test("a run taken up again does not repeat its last point", () => {
    const timeline = new Timeline([point(0, 50, "start"), point(1, 0.5)]);
    const model = { theta: new Float32Array(1) };
    timeline.add({ point: point(1, 0.5, "start"), model });
    timeline.add({ point: point(1, 0.7, "change"), model });
    expect(timeline.points.map(({ event }) => event)).toEqual(["start", "step", "change"]);
  });
});

test("beyond the storage's limit an old run goes, but not the last on some data", () => {
  const entries = (sourceOf) =>
    Array.from({ length: MOST_RUNS + 1 }, (_, id) => ({ id, sourceId: sourceOf(id) }));
  expect(surplusRun(entries(() => null).slice(1))).toBeUndefined();
  expect(surplusRun(entries(() => "photos")).id).toBe(MOST_RUNS);
  expect(surplusRun(entries((id) => (id === MOST_RUNS ? "photos" : null))).id).toBe(MOST_RUNS - 1);
  expect(surplusRun(entries((id) => (id === 0 ? null : `set ${id}`))).id).toBe(MOST_RUNS);
});

describe("the cost axis", () => {
  const run = [50, 3, 0.6, 0.49, 0.47, 0.45, 0.44, 0.43, 0.425, 0.42].map((total, i) =>
    point(i, total, i ? "step" : "start"),
  );

  test("gives most of its height to the fall from 0.49 to 0.42", () => {
    const [low, high] = costRange([run]);
    expect(Math.log(0.49 / 0.42) / Math.log(high / low)).toBeGreaterThan(0.6);
  });

  test("ignores a spike that a slider left on its way, but never the newest point", () => {
    const spike = point(9, 48, "change");
    expect(costRange([[...run, spike]])[1]).toBeGreaterThan(48);
    expect(costRange([[...run, spike, point(9, 0.43, "change")]])[1]).toBeLessThan(0.6);
  });

  test("returns to that fall after a visit to a far lower cost, unless it is replayed", () => {
    const stretch = (scale) =>
      run.map(({ total }, i) => point(i, scale * total, i ? "step" : "change"));
    const away = [...run, ...stretch(0.1)];
    expect(costRange([away])[0]).toBeLessThan(0.042);
    expect(costRange([away])[1]).toBeGreaterThan(0.49);
    expect(costRange([[...away, ...stretch(1)]])).toEqual(costRange([run]));
    expect(costRange([[...away, ...stretch(1)]], 0.042)[0]).toBeLessThan(0.042);
  });

  test("has ticks at any span, even at a cost of zero", () => {
    for (const total of [0, 1e-5, 0.1, 0.42, 3000]) {
      const ticks = costTicks(costRange([[...run, point(9, total, "change")]]), 4);
      expect(ticks.length).toBeGreaterThanOrEqual(2);
      expect(ticks.length).toBeLessThanOrEqual(9);
    }
  });
});
