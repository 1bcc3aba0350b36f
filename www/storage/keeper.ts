/** Stores the current run as it goes, and puts a replaced one aside instead of losing it. */

import type { LiveSession } from "../run/live-session.ts";
import { type Run, resumption } from "../run/run.ts";
import { Emitter } from "../shared/emitter.ts";
import { dismiss, notify, offer, warn } from "../shared/notices.ts";
import { randomId } from "../shared/random-id.ts";
import { clearShelf, loadRun, MOST_RUNS, type Slot, type StoredRun, storeRun } from "./shelf.ts";
import { isWorthKeeping, supersedes, titleOf } from "./worth.ts";

/** Milliseconds between two writes of a run in training. */
const WRITE_INTERVAL = 3000;

interface Keeping {
  run: Run;
  slot: Slot;
  /** What was last written, to skip a write that would change nothing. */
  written?: string;
  /** The user cleared the storage while this run was current. */
  cleared?: boolean;
}

export class Keeper extends Emitter<"shelf" | "slot"> {
  private readonly session: LiveSession;
  private current: Keeping | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failing = false;

  constructor(session: LiveSession) {
    super();
    this.session = session;
    session.on("run", () => this.changeRun());
    session.on("moment", () => {
      if (!this.current?.written) this.keepCurrent();
      else this.timer ??= setTimeout(() => this.keepCurrent(), WRITE_INTERVAL);
    });
    session.on("state", () => session.state !== "training" && this.keepCurrent());
    document.addEventListener("visibilitychange", () => this.keepCurrent());
    addEventListener("beforeunload", (event) => {
      this.keepCurrent();
      if (this.failing && this.storedRun) event.preventDefault();
    });
  }

  /** The id under which the current run is kept, if it is. */
  get storedRun(): string | undefined {
    const { current } = this;
    return current && !current.cleared && isWorthKeeping(current.run) ? current.slot.id : undefined;
  }

  /** `abandoned` if it cannot be opened, or the user has asked for another run meanwhile. */
  async restore(id: string): Promise<"opened" | "missing" | "abandoned"> {
    const isLatest = this.session.requestRun();
    await this.queue;
    const stored = await loadRun(id).catch(() => null);
    if (!stored) return "missing";
    return isLatest() && (await this.resume(stored, stored.slot)) ? "opened" : "abandoned";
  }

  /** The current run goes on, but is not written again. */
  async clear(): Promise<void> {
    if (this.current) this.current.cleared = true;
    await this.queue;
    await clearShelf();
    dismiss("kept");
    this.emit("slot");
    this.emit("shelf");
  }

  private resume({ saved, ...rest }: StoredRun, stored: Slot): Promise<boolean> {
    const { source, paused, converged, opened, seconds } = rest;
    dismiss("kept");
    const state = { paused, converged, opened, seconds };
    return this.session.open({ ...resumption(saved), ...state, source, stored });
  }

  private changeRun(): void {
    const { run } = this.session;
    if (!run) return;
    const previous = this.current;
    const slot = run.origin.stored ?? { id: randomId(), revision: "" };
    this.current = { run, slot: { ...slot } };
    if (previous && !run.origin.stored && supersedes(run, previous.run)) {
      this.current.slot = previous.slot;
    } else if (previous && previous.slot.id !== slot.id && isWorthKeeping(previous.run)) {
      this.putAside(previous);
    }
    this.emit("slot");
  }

  /** The way back holds the run in memory, so it works even where storage does not. */
  private putAside(previous: Keeping): void {
    const stored = describe(previous.run, false);
    const { slot } = previous;
    const back = { label: "Go back", act: () => void this.resume(stored, slot) };
    const title = titleOf(previous.run);
    if (this.failing || previous.cleared) {
      offer("kept", `The previous run (${title}) is not stored, and ends with this message.`, back);
    } else {
      notify("kept", `The previous run is kept: ${title}.`, back);
    }
    if (!previous.cleared) this.write(slot, stored, { title, current: false });
  }

  private keepCurrent(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { current, session } = this;
    if (!current || !this.storedRun) return;
    const { run } = current;
    const version = `${run.evaluations} ${run.converged} ${session.playing}`;
    if (version === current.written) return;
    current.written = version;
    this.write(current.slot, describe(run, !session.playing), {
      title: titleOf(run),
      current: true,
    });
    this.emit("slot");
  }

  private write(slot: Slot, run: StoredRun, label: { title: string; current: boolean }): void {
    this.queue = this.queue.then(async () => {
      try {
        const result = await storeRun(slot, run, label);
        Object.assign(slot, result.slot);
        if (this.failing) dismiss("storage");
        this.failing = false;
        const { dropped } = result;
        if (result.forked) {
          notify("storage", "Another tab has this run open too. Each now keeps its own copy.");
        } else if (dropped) {
          notify("storage", `Only ${MOST_RUNS} runs are kept; an old one went: ${dropped.title}.`);
        }
        this.emit("slot");
        this.emit("shelf");
      } catch (error) {
        if (!this.failing) warn("storage", describeFailure(error));
        this.failing = true;
      }
    });
  }
}

function describe(run: Run, paused: boolean): StoredRun {
  const { converged, seconds, origin, setup } = run;
  const { source } = setup.data;
  return { saved: run.saved(), source, paused, converged, seconds, opened: !!origin.opened };
}

function describeFailure(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = full ? "The browser’s storage is full" : "The browser does not allow storage here";
  return `${cause}, so this run will not survive a reload. It goes on; save the model to keep it.`;
}
