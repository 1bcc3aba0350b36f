/** The session behind the page: what each control and view asks for, in terms of runs. */

import { messageOf } from "../../lib/format.ts";
import { checkSettings, presetSettings } from "../../lib/settings.ts";
import type { HistoryPoint, PresetName, Settings, Tile } from "../../lib/types.ts";
import type { FileClaim, Moment, Pace, Session } from "../session.ts";
import { dismiss, warn } from "../shared/notices.ts";
import { differ, penaltiesOf } from "./comparisons.ts";
import type { Frame, Snapshot } from "./messages.ts";
import type { Plan } from "./run.ts";
import { Runner } from "./runner.ts";

interface PinnedRun extends Moment, Pick<Frame, "mosaic"> {
  tile: Tile;
  settings: Settings;
  history: readonly HistoryPoint[];
}

export class LiveSession extends Runner implements Session {
  pinned: PinnedRun | null = null;
  readonly fileClaims: FileClaim[] = [];

  get data() {
    return this.run?.setup.data ?? null;
  }

  get moment() {
    return this.frame?.moment ?? null;
  }

  get history() {
    return this.run?.timeline.points ?? [];
  }

  async change(changes: Partial<Settings>): Promise<boolean> {
    const settings = { ...this.settings, ...changes };
    if (differ(settings, this.settings, "model", "data")) return this.startRun(changes);
    if (!differ(settings, this.settings, "training")) return true;
    if (!allowed(settings)) return false;
    this.leaveReplayHere(changes);
    this.setSettings({ ...this.settings, ...changes });
    return this.failed && !this.opening ? this.recover() : true;
  }

  startRun(changes: Partial<Settings>, theta?: Float64Array): Promise<boolean> {
    return this.start({ ...this.planFor({ ...this.settings, ...changes }), theta });
  }

  startPreset(preset: PresetName, overrides: Partial<Settings> = {}): Promise<boolean> {
    const settings = { ...presetSettings(preset), ...overrides };
    return this.start({ settings, source: { origin: "preset", preset } });
  }

  /** Back to the random start. A paused run stays paused, so that it can be followed step by step. */
  restart(): Promise<boolean> {
    return this.start({ ...this.planFor(this.settings), paused: !this.playing });
  }

  play(): void {
    this.playing = true;
    this.leaveReplayHere();
    if (this.failed && !this.opening) void this.recover();
    else this.refresh();
  }

  pause(): void {
    this.playing = false;
    this.refresh();
  }

  step(): void {
    this.playing = false;
    this.leaveReplayHere();
    this.loop?.step();
    this.refresh();
  }

  setPace(pace: Pace): void {
    this.pace = pace;
    this.refresh();
    this.emit("pace");
  }

  /** Shows an earlier point and holds training, or with null returns to the newest. */
  replayAt(snapshot: Snapshot | null): void {
    const { loop } = this;
    if (!loop || this.opening || this.failed || snapshot === this.replay.target) return;
    if (snapshot) {
      this.replay
        .show(snapshot, loop.trainer.call.replay, () => this.announceSoon())
        .catch((error) => this.loop === loop && this.fail(error));
    } else {
      this.replay.end();
      this.announce();
    }
    this.refresh();
  }

  /** Keeps the shown filters and the curve beside the runs that follow. */
  pin(): void {
    if (!this.run || !this.frame) return;
    const { settings, history, tile } = this.run.saved(this.frame);
    this.pinned = { ...this.frame.moment, mosaic: this.frame.mosaic, tile, settings, history };
    this.emit("pinned");
  }

  unpin(): void {
    this.pinned = null;
    this.emit("pinned");
  }

  selectUnit(unit: number | null): void {
    this.selectedUnit = unit;
    this.emit("selectedUnit");
  }

  interceptFiles(claim: FileClaim): void {
    this.fileClaims.push(claim);
  }

  /** Keeps the worker and its examples where they still serve, which makes a restart instant. */
  private async start(plan: Plan): Promise<boolean> {
    if (!allowed(plan.settings)) return false;
    const { loop } = this;
    if (!loop || !this.canReuse(plan)) return this.open(plan);
    this.requestRun();
    dismiss("run");
    this.cancelOpening();
    this.replay.end();
    loop.restart({ theta: plan.theta });
    this.playing = !plan.paused;
    this.setSettings(plan.settings);
    await this.caughtUp();
    return this.loop === loop && !this.failed;
  }

  private canReuse({ source, settings, theta }: Plan): boolean {
    if (!this.loop?.trainer.alive) return false;
    const { setup } = this.loop.run;
    const used = setup.data.source;
    const sameSource = source === used || (source.origin === "preset" && used.origin === "preset");
    // With an inherited preparation, a fresh run would not be the one that its link gives.
    const inherits = !theta && setup.inherited;
    return sameSource && !inherits && !differ(settings, setup.data.settings, "model", "data");
  }

  private caughtUp(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.on(["run", "state"], () => {
        if (this.loop?.behind && this.state === "training") return;
        unsubscribe();
        resolve();
      });
    });
  }

  /** Goes on from the replayed point, with the penalties it had then unless `changes` has others. */
  private leaveReplayHere(changes: Partial<Settings> = {}): void {
    const { target } = this.replay;
    if (!target || this.opening) return;
    const history = this.loop?.run.timeline.until(target.point).points;
    this.loop?.restart({ theta: new Float64Array(target.theta), history });
    this.replay.end();
    this.setSettings({ ...this.settings, ...penaltiesOf(target.point), ...changes });
  }
}

function allowed(settings: Settings): boolean {
  try {
    checkSettings(settings);
    return true;
  } catch (error) {
    warn("setting", messageOf(error));
    return false;
  }
}
