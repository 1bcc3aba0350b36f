/** The state of the run in words and numbers. */

import { formatCost, formatCount, formatCountOf, formatNumber } from "../../lib/format.ts";
import { isSlowToPrepare } from "../../lib/settings.ts";
import type { LiveSession } from "../run/live-session.ts";
import type { Run } from "../run/run.ts";
import { byId, setText } from "../shared/dom.ts";

const BUILDS: Record<string, string> = { simd128: "SIMD", relaxed: "relaxed SIMD" };
/** A run slower than this many iterations a second reports its progress in words. */
const SLOW = 15;
const PROGRESS_SPAN = 10;
/** Milliseconds for which a state must last before a screen reader hears of it. */
const ANNOUNCEMENT_DELAY = 1200;

export function mountReadouts(session: LiveSession): void {
  const status = byId("status");
  session.on(["state", "playing", "moment"], () => {
    status.dataset.state = session.state;
    setText(status, describe(session));
  });

  session.on("moment", () => {
    const { run, moment } = session;
    if (!run || !moment) return;
    const { total, iteration, evaluations } = moment.point;
    setText(byId("cost"), formatCost(total));
    setText(byId("iteration"), String(iteration));
    setText(byId("evaluations"), String(session.replay.frame ? evaluations : run.evaluations));
    setText(byId("speed"), describeSpeed(run));
  });

  let timer: ReturnType<typeof setTimeout> | undefined;
  session.on(["state", "settings"], () => {
    clearTimeout(timer);
    timer = setTimeout(() => setText(byId("announcer"), announcement(session)), ANNOUNCEMENT_DELAY);
  });
}

function describe({ state, run, replay, settings }: LiveSession): string {
  if (state === "loading") {
    return isSlowToPrepare(settings)
      ? "Whitening, which can take minutes…"
      : "Preparing the examples…";
  }
  if (state === "error") return "Stopped by an error";
  if (replay.target) return "Replaying";
  if (state === "converged") return "Converged";
  if (state === "paused") return run?.converged ? "Paused at a minimum" : "Paused";
  return run && (run.iterationsPerSecond ?? 0) < SLOW ? describeProgress(run) : "Training";
}

/** No one knows how many iterations are left, but the fall of the cost tells how much they can give. */
function describeProgress({ seconds, timeline }: Run): string {
  if (seconds < 2) return "Training";
  const whole = Math.round(seconds);
  const clock = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  const recent = timeline.points.slice(-PROGRESS_SPAN - 1);
  if (recent.length <= PROGRESS_SPAN || recent.slice(1).some(({ event }) => event !== "step")) {
    return `Training for ${clock}`;
  }
  const fall = 100 * (1 - recent[PROGRESS_SPAN].total / recent[0].total);
  return `Training for ${clock}, −${formatNumber(fall, 2)}% in ${PROGRESS_SPAN} steps`;
}

function describeSpeed({ iterationsPerSecond: rate, setup }: Run): string {
  const speed =
    rate === null ? "–" : rate < 10 ? formatNumber(rate, 2) : formatCount(Math.round(rate));
  const build = BUILDS[setup.build] ?? setup.build;
  return `${speed} iterations/s · ${build} · ${formatCountOf(setup.workers, "worker")}`;
}

function announcement({ state, moment }: LiveSession): string {
  if (state === "error") return "";
  if (state === "loading" || !moment) return "Loading.";
  if (state === "training") return "Training.";
  const collapsed = moment.units.collapsed.filter(Boolean).length;
  const units = collapsed > 0 ? ` ${formatCountOf(collapsed, "unit")} collapsed.` : "";
  const verb = state === "paused" ? "Paused" : "Converged";
  return `${verb} at a cost of ${formatCost(moment.point.total)}.${units}`;
}
