/** The state of the run in words and numbers. */

import { explainsNothing } from "../../lib/diagnosis.ts";
import {
  describeWhitening,
  formatCost,
  formatCount,
  formatCountOf,
  formatEvaluations,
  formatNumber,
  formatShare,
} from "../../lib/format.ts";
import type { HistoryPoint } from "../../lib/types.ts";
import type { Run } from "../run/run.ts";
import type { Session } from "../run/session.ts";
import { byId, setText } from "../shared/dom.ts";

const BUILDS: Record<string, string> = { simd128: "SIMD", relaxed: "relaxed SIMD" };
/** A run slower than this many iterations a second reports its progress in words. */
const SLOW = 15;
const PROGRESS_SPAN = 10;
/** Milliseconds for which a state must last before a screen reader hears of it. */
const ANNOUNCEMENT_DELAY = 1200;

export function mountReadouts(session: Session): void {
  const status = byId("status");
  session.on(["status", "playing", "whitened", "checkpoint", "measures"], () => {
    status.dataset.state = session.status;
    status.toggleAttribute("data-useless", isUseless(session));
    setText(status, describe(session));
  });

  session.on("checkpoint", () => {
    const { run, checkpoint } = session;
    if (!run || !checkpoint) return;
    const { total, iteration, evaluations } = checkpoint.point;
    // Programs read a plain number here, so an estimate gets its sign from the style sheet.
    setText(byId("cost"), formatCost(total, checkpoint.point).replace("≈", ""));
    byId("cost").toggleAttribute("data-estimate", !!checkpoint.point.estimate);
    setText(byId("iteration"), String(iteration));
    setText(
      byId("evaluations"),
      formatEvaluations(session.replayed ? evaluations : run.evaluations),
    );
    setText(byId("speed"), describeSpeed(run));
  });

  let timer: ReturnType<typeof setTimeout> | undefined;
  session.on(["status", "settings"], () => {
    clearTimeout(timer);
    timer = setTimeout(() => setText(byId("announcer"), announcement(session)), ANNOUNCEMENT_DELAY);
  });
}

/** Whether the run has ended with a model that is no better than the mean example. */
function isUseless({ run, replayed, measures, status }: Session): boolean {
  const hasEnded = !!run?.converged && !replayed && (status === "converged" || status === "paused");
  return hasEnded && !!measures && explainsNothing(measures);
}

function describe(session: Session): string {
  const { status, run, replayed, whitened } = session;
  if (status === "loading") {
    return whitened === null || whitened === 1
      ? "Preparing the examples…"
      : describeWhitening(whitened);
  }
  if (status === "error") return "Stopped by an error";
  if (replayed) return "Replaying";
  const warning = isUseless(session) ? ", but explains nothing" : "";
  if (status === "converged") return (run?.settled ? "Settled" : "Converged") + warning;
  if (status === "paused" && warning) return "Paused, and explains nothing";
  if (status === "paused") return run?.converged && !run.settled ? "Paused at a minimum" : "Paused";
  if (!run || (run.iterationsPerSecond ?? 0) >= SLOW) return "Training";
  return run.converged ? "Measuring the model…" : describeProgress(run);
}

/** No one knows how many iterations are left, but the fall of the cost tells how much they can give. */
function describeProgress({ seconds, timeline }: Run): string {
  if (seconds < 2) return "Training";
  const whole = Math.round(seconds);
  const clock = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  const recent = timeline.points.slice(-PROGRESS_SPAN - 1);
  if (recent.length <= PROGRESS_SPAN || recent[0].estimate || !recent.slice(1).every(isExactStep)) {
    return `Training for ${clock}`;
  }
  const fall = 100 * (1 - recent[PROGRESS_SPAN].total / recent[0].total);
  return `Training for ${clock}, −${formatNumber(fall, 2)}% in ${PROGRESS_SPAN} steps`;
}

function isExactStep({ event, estimate }: HistoryPoint): boolean {
  return event === "step" && !estimate;
}

function describeSpeed({ iterationsPerSecond: rate, setup }: Run): string {
  const speed =
    rate === null ? "–" : rate < 10 ? formatNumber(rate, 2) : formatCount(Math.round(rate));
  const build = BUILDS[setup.build] ?? setup.build;
  return `${speed} iterations/s · ${build} · ${formatCountOf(setup.workers, "worker")}`;
}

function announcement(session: Session): string {
  const { status, run, checkpoint, measures } = session;
  if (status === "error") return "";
  if (status === "loading" || !checkpoint) return "Loading.";
  if (status === "training") return "Training.";
  const collapsed = checkpoint.units.collapsed.filter(Boolean).length;
  const state = run?.settings.sparsity === "kl" ? "collapsed" : "dead";
  const units = collapsed > 0 ? ` ${formatCountOf(collapsed, "unit")} ${state}.` : "";
  const share = measures ? ` ${formatShare(measures.unexplained)} is unexplained.` : "";
  const outcome = isUseless(session) ? " It explains nothing." : share;
  const verb = status === "paused" ? "Paused" : run?.settled ? "Settled" : "Converged";
  return `${verb} at a cost of ${formatCost(checkpoint.point.total, checkpoint.point)}.${units}${outcome}`;
}
