/** The buttons that start, hold and restart training, and its pace. */

import type { Pace } from "../run/pacer.ts";
import { PACES } from "../run/pacer.ts";
import type { Session } from "../run/session.ts";
import { byId, setText } from "../shared/dom.ts";
import { field, menu } from "./inputs.ts";

/** Small seeds make short links. */
const SEEDS = 100_000;
/** Milliseconds of loading after which it can be cancelled; a button that flashes by helps no one. */
const CANCEL_DELAY = 700;

export function mountTransport(session: Session): void {
  const running = () => session.playing && !session.replayed && session.status !== "error";
  const isAtRest = () => session.status === "converged" || session.status === "paused";
  const actions: Record<string, () => unknown> = {
    play: () => (running() ? session.pause() : session.play()),
    "go-on": () => {
      session.goOn();
      byId("play").focus();
    },
    step: () => session.step(),
    restart: () => session.restart(),
    "new-seed": () => session.startRun({ seed: otherSeed(session.settings.seed) }),
    defaults: () => session.restoreDefaults(),
    latest: () => {
      session.replayAt(null);
      byId("curve").focus();
    },
    cancel: () => session.cancelOpening(),
  };
  for (const [id, act] of Object.entries(actions)) byId(id).addEventListener("click", act);

  session.on(["playing", "status"], () => {
    const replaying = session.replayed !== null;
    setText(byId("play"), replaying ? "Go on from here" : running() ? "Pause" : "Play");
    byId("go-on").hidden = replaying || !session.run?.settled || !isAtRest();
    byId("latest").hidden = !replaying;
    for (const id of ["new-seed", "defaults", "replay-hint"]) byId(id).hidden = replaying;
  });

  let cancelTimer: ReturnType<typeof setTimeout> | undefined;
  session.on("status", () => {
    clearTimeout(cancelTimer);
    byId("cancel").hidden = true;
    if (session.status !== "loading" || !session.run) return;
    cancelTimer = setTimeout(() => byId("cancel").removeAttribute("hidden"), CANCEL_DELAY);
  });

  mountPace(session);
}

function mountPace(session: Session): void {
  const choices = Object.entries(PACES).map(([value, label]) => ({ value, label }));
  const select = menu("pace", choices, (pace) => session.setPace(pace as Pace));
  const show = () => {
    select.value = session.pace;
  };
  session.on("pace", show);
  show();
  byId("methods").append(field("pace", select));
}

function otherSeed(seed: number): number {
  return (seed + 1 + Math.floor(Math.random() * (SEEDS - 1))) % SEEDS;
}
