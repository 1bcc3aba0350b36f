/** A real run, and what the caption under its filters says at each point. */

import { judgeFor } from "../../lib/appearance.ts";
import { filterWeights } from "../../lib/filter-weights.ts";
import { measures } from "../../lib/measures.ts";
import { prepare } from "../../lib/prepare.ts";
import { parseSetting, SETTINGS } from "../../lib/settings.ts";
import { Training } from "../../lib/training.ts";
import { describeFilters, describeUnit } from "../../www/figures/captions.ts";

/** `from` is a run to go on from. */
export async function watchRun(source, settings, from?) {
  const data = from?.data ?? (await prepare(source, settings));
  const judge = await judgeFor(data, source.kind);
  const history = [...(from?.history ?? [])];
  const theta = from?.training.model.theta;
  const training = await Training.create(data, settings, { workers: 1, theta, history });
  let measured = {};
  const shown = () => ({
    ...data,
    ...measured,
    kind: source.kind,
    units: training.units,
    appearance: judge(run.weights, training.units),
    point: training.point,
    converged: training.stopReason !== null,
    settings,
    history,
  });
  const run = {
    data,
    history,
    training,
    get settings() {
      return settings;
    },
    get weights() {
      return filterWeights(training.model, data.preparation);
    },
    get appearance() {
      return shown().appearance;
    },
    /** With plain spaces. */
    caption(unit?: number) {
      const text = unit === undefined ? describeFilters(shown()) : describeUnit(shown(), unit);
      return text.replaceAll("\u00a0", " ");
    },
    /** The settings that the caption's words advise. */
    get advice() {
      const pairs = run.caption().split("Try ")[1]?.slice(0, -1).split(", ") ?? [];
      const entries = pairs.map((pair) => {
        const [word, value] = pair.split(/ = |: /);
        const { name } = SETTINGS.find(({ symbol, label }) => word === symbol || word === label);
        return [name, parseSetting(name, value)];
      });
      return Object.fromEntries(entries);
    },
    async train(points: number) {
      for (let left = points; left > 0 && !training.stopReason; left--) {
        const point = await training.step();
        if (point) history.push(point);
      }
      return run;
    },
    /** Trains to the end, where the page knows the measures. */
    async finish() {
      await run.train(Infinity);
      const { unexplained, active } = await measures(training.model, data);
      measured = { unexplained, active };
      return run;
    },
    /** As the sliders do. */
    move(changes) {
      settings = { ...settings, ...changes };
      training.setPenalties(settings);
      measured = {};
      return run;
    },
  };
  return run;
}
