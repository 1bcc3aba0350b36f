/** Which run is current and what it is doing: opening, replacing, pausing and recovering it. */

import { messageOf } from "../../lib/format.ts";
import type { Settings } from "../../lib/types.ts";
import { WorkerLost } from "../../lib/worker/client.ts";
import type { Pace, SessionEvent, State } from "../session.ts";
import { Emitter } from "../shared/emitter.ts";
import { dismiss, notify, warn } from "../shared/notices.ts";
import { differ } from "./comparisons.ts";
import type { Frame } from "./messages.ts";
import { nextFrame } from "./next-frame.ts";
import { openRun, startTrainer } from "./opening.ts";
import { Replay } from "./replay.ts";
import { type Plan, type Run, resumption } from "./run.ts";
import { type LoopOwner, type Trainer, TrainingLoop } from "./training-loop.ts";

/** A worker that dies again within this many milliseconds is not replaced unasked. */
const RECOVERY_INTERVAL = 10_000;

/** `run` comes when another run has become current, `playing` when that or replay has changed. */
export class Runner extends Emitter<SessionEvent | "run" | "playing" | "pace" | "pinned"> {
  settings: Settings;
  pace: Pace;
  state: State = "loading";
  playing = true;
  /** As last announced to listeners, which may be a frame behind the loop. */
  run: Run | null = null;
  frame: Frame | null = null;
  selectedUnit: number | null = null;
  readonly replay = new Replay();

  protected loop: TrainingLoop | null = null;
  /** The run being opened, and what to go back to should that fail. */
  protected opening: {
    plan: Plan;
    trainer: Trainer;
    before: Pick<Runner, "settings" | "playing">;
  } | null = null;
  protected failed = false;
  private lastRecovery = Number.NEGATIVE_INFINITY;
  private announcing = false;
  private requests = 0;

  constructor(settings: Settings, pace: Pace) {
    super();
    this.settings = settings;
    this.pace = pace;
  }

  get isOpening(): boolean {
    return this.opening !== null;
  }

  /** Notes that a run has been asked for. The result tells whether none was asked for since. */
  requestRun(): () => boolean {
    const request = ++this.requests;
    return () => request === this.requests;
  }

  /** Replaces the current run once the new one has its first point. False if it never gets there. */
  open(plan: Plan): Promise<boolean> {
    this.requestRun();
    dismiss("run");
    return this.replace(plan, (run) => run);
  }

  /** Opens a preset's run after a refusal, whose message stays. */
  fallBackTo(settings: Settings): Promise<boolean> {
    const source = { origin: "preset", preset: settings.preset } as const;
    return this.replace({ settings, source }, (run) => run);
  }

  cancelOpening(): void {
    if (!this.opening || !this.loop) return;
    this.opening.trainer.stop();
    this.abandonOpening();
  }

  private async replace(plan: Plan, adopt: (opened: Run) => Run): Promise<boolean> {
    this.opening?.trainer.stop();
    const before = this.opening?.before ?? { settings: this.settings, playing: this.playing };
    const opening = { plan, trainer: startTrainer(), before };
    this.opening = opening;
    this.playing = !plan.paused;
    this.setSettings(plan.settings);
    try {
      const opened = await openRun(opening.trainer, plan);
      if (this.opening !== opening) return false;
      this.loop?.trainer.stop();
      this.loop = this.createLoop(opening.trainer, adopt(opened), !plan.theta);
      this.opening = null;
      this.failed = false;
      this.replay.end();
      this.announce();
      this.refresh();
      return true;
    } catch (error) {
      opening.trainer.stop();
      if (this.opening !== opening) return false;
      const retry = { label: "Try again", act: () => void this.replace(plan, adopt) };
      const unharmed = this.loop && !this.failed ? " The current run is untouched." : "";
      warn("run", messageOf(error) + unharmed, unharmed ? undefined : retry);
      this.failed ||= !this.loop;
      this.abandonOpening();
      return false;
    }
  }

  private abandonOpening(): void {
    const { settings, playing } = this.opening?.before ?? this;
    this.opening = null;
    this.playing = playing;
    this.setSettings(settings);
  }

  private createLoop(trainer: Trainer, run: Run, fresh: boolean): TrainingLoop {
    const owner: LoopOwner = {
      wishes: () => {
        const waits = this.loop !== loop || this.opening || this.failed || this.replay.target;
        const mode = waits ? "wait" : this.playing ? "train" : "answer";
        return { settings: this.settings, pace: this.pace, mode };
      },
      progressed: () => this.announceSoon(),
      rested: () => {
        this.announce();
        this.refresh();
      },
      failed: (error) => this.loop === loop && this.fail(error),
    };
    const loop: TrainingLoop = new TrainingLoop(trainer, run, fresh, owner);
    return loop;
  }

  protected fail(error: unknown): void {
    this.failed = true;
    this.loop?.trainer.stop();
    this.announce();
    const iteration = this.loop?.run.frame.moment.point.iteration;
    const isolated = performance.now() - this.lastRecovery > RECOVERY_INTERVAL;
    if (error instanceof WorkerLost && isolated && !this.opening) {
      void this.recover();
      const outcome = `Nothing is lost: the run goes on from iteration ${iteration}.`;
      notify("run", `${error.message} ${outcome}`);
      return;
    }
    const retry = { label: "Go on", act: () => void this.recover() };
    warn("run", `${messageOf(error)} The run is kept as it was at iteration ${iteration}.`, retry);
    this.refresh();
  }

  /** Gives the current run a new worker. */
  protected async recover(): Promise<boolean> {
    const run = this.loop?.run;
    if (!run) return this.open(this.planFor(this.settings));
    dismiss("run");
    this.lastRecovery = performance.now();
    const { source } = run.setup.data;
    const plan = { ...resumption(run.saved()), settings: this.settings, source };
    return this.replace({ ...plan, paused: !this.playing }, (opened) => {
      const { snapshots } = opened.timeline;
      const { frame, evaluations } = opened;
      const converged = run.converged && !differ(run.settings, opened.settings, "training");
      run.add({ snapshots, frame, evaluations, converged, seconds: 0 }, opened.settings);
      return run;
    });
  }

  /** A fresh run on the source that is in use, or about to be. */
  protected planFor(settings: Settings): Plan {
    const source = this.opening?.plan.source ?? this.loop?.run.setup.data.source;
    const keeps = source && settings.preset === this.settings.preset;
    return { settings, source: keeps ? source : { origin: "preset", preset: settings.preset } };
  }

  protected setSettings(settings: Settings): void {
    this.settings = settings;
    this.refresh();
    this.emit("settings");
  }

  /** Lets the loop see the new wishes, and listeners the new state. */
  protected refresh(): void {
    this.loop?.wake();
    const state = this.presentState();
    this.emit("playing");
    if (state === this.state) return;
    this.state = state;
    this.emit("state");
  }

  private presentState(): State {
    if (this.failed && !this.opening) return "error";
    if (this.opening || !this.loop) return "loading";
    const held = !this.playing || this.replay.target !== null;
    // A batch in flight may still move the numbers, so the run is not at rest before it is back.
    if (this.loop.busy) return held && this.state !== "training" ? "paused" : "training";
    return held ? "paused" : "converged";
  }

  protected announceSoon(): void {
    if (this.announcing) return;
    this.announcing = true;
    void nextFrame().then(() => {
      this.announcing = false;
      this.announce();
    });
  }

  /** Listeners see run, data and frame change together, so these always fit each other. */
  protected announce(): void {
    if (!this.loop) return;
    const { run: oldRun, selectedUnit } = this;
    const { run } = this.loop;
    this.run = run;
    this.frame = this.replay.frame ?? run.frame;
    if (selectedUnit !== null && selectedUnit >= run.settings.hidden) this.selectedUnit = null;
    if (run !== oldRun) this.emit("run");
    if (run.setup !== oldRun?.setup) this.emit("data");
    this.emit("moment");
    if (selectedUnit !== this.selectedUnit) this.emit("selectedUnit");
  }
}
