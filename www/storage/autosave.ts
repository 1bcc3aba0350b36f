/** Stores the current run as it goes, and puts a replaced one aside instead of losing it. */

import { TABLES } from "../../lib/wasm/tables.ts";
import type { Run } from "../run/run.ts";
import type { Session } from "../run/session.ts";
import { Emitter } from "../shared/emitter.ts";
import { dismiss, notify, offer, warn } from "../shared/notices.ts";
import { randomId } from "../shared/random-id.ts";
import { clearRuns, loadRun, MOST_RUNS, type Slot, type StoredRun, storeRun } from "./database.ts";
import { shouldStore, supersedes, titleOf } from "./policy.ts";

/** Milliseconds between two writes of a run in training. */
const WRITE_INTERVAL = 3000;

interface Tracked {
  run: Run;
  slot: Slot;
  /** What was last written, to skip a write that would change nothing. */
  written?: string;
  /** The user cleared the storage while this run was current. */
  cleared?: boolean;
}

export class Autosave extends Emitter<"list" | "slot"> {
  private readonly session: Session;
  private current: Tracked | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failing = false;

  constructor(session: Session) {
    super();
    this.session = session;
    session.on("run", () => this.changeRun());
    session.on("checkpoint", () => {
      if (!this.current?.written) this.storeCurrent();
      else this.timer ??= setTimeout(() => this.storeCurrent(), WRITE_INTERVAL);
    });
    session.on("status", () => session.status !== "training" && this.storeCurrent());
    document.addEventListener("visibilitychange", () => this.storeCurrent());
    addEventListener("beforeunload", (event) => {
      this.storeCurrent();
      if (this.failing && this.storedRun) event.preventDefault();
    });
  }

  /** The id under which the current run is kept, if it is. */
  get storedRun(): string | undefined {
    const { current } = this;
    return current && !current.cleared && shouldStore(current.run) ? current.slot.id : undefined;
  }

  /** `abandoned` if it cannot be opened, or the user has asked for another run meanwhile. */
  async restore(id: string): Promise<"opened" | "missing" | "abandoned"> {
    const overtaken = this.session.beginRequest();
    await this.queue;
    const stored = await loadRun(id).catch(() => null);
    if (!stored) return "missing";
    return !overtaken.aborted && (await this.resume(stored, stored.slot)) ? "opened" : "abandoned";
  }

  /** The current run goes on, but is not written again. */
  async clear(): Promise<void> {
    if (this.current) this.current.cleared = true;
    await this.queue;
    await clearRuns();
    dismiss("kept");
    this.emit("slot");
    this.emit("list");
  }

  private resume(run: StoredRun, stored: Slot): Promise<boolean> {
    const { source, saved, version, paused, converged, opened, seconds } = run;
    dismiss("kept");
    const origin = { converged, opened, seconds, stored };
    return this.session.open({ source, saved, version, paused, origin });
  }

  private changeRun(): void {
    const { run } = this.session;
    if (!run) return;
    const previous = this.current;
    const slot = run.origin.stored ?? { id: randomId(), revision: "" };
    this.current = { run, slot: { ...slot } };
    if (previous && !run.origin.stored && supersedes(run, previous.run)) {
      this.current.slot = previous.slot;
    } else if (previous && previous.slot.id !== slot.id && shouldStore(previous.run)) {
      this.putAside(previous);
    }
    this.emit("slot");
  }

  /** The way back holds the run in memory, so it works even where storage does not. */
  private putAside(previous: Tracked): void {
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

  private storeCurrent(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { current, session } = this;
    if (!current || !this.storedRun) return;
    const { run } = current;
    const state = `${run.evaluations} ${run.converged} ${session.playing}`;
    if (state === current.written) return;
    current.written = state;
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
        this.emit("list");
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
  const [saved, version] = [run.saved(), TABLES.formatVersion];
  return { saved, version, source, paused, converged, seconds, opened: !!origin.opened };
}

function describeFailure(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = full ? "The browser’s storage is full" : "The browser does not allow storage here";
  return `${cause}, so this run will not survive a reload. It goes on; save the model to keep it.`;
}
