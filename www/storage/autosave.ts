/** Stores the current run as it goes, and puts a replaced one aside instead of losing it. */

import { TABLES } from "../../lib/wasm/tables.ts";
import type { Run } from "../run/run.ts";
import type { Session } from "../run/session.ts";
import { Emitter } from "../shared/emitter.ts";
import { dismiss, notify, offer, warn } from "../shared/notices.ts";
import { randomId } from "../shared/random-id.ts";
import {
  clearRuns,
  type Label,
  loadRun,
  MOST_RUNS,
  type Slot,
  type StoredRun,
  storeRun,
} from "./database.ts";
import { isCostly, shouldStore, titleOf } from "./policy.ts";

/** Milliseconds between two writes of a run in training. */
const WRITE_INTERVAL = 3000;

export const UNTIL_MORE_WORK = "The run on the page is stored again only if you go on with it.";

interface Tracked {
  run: Run;
  slot: Slot;
  /** What was last written, to skip a write that would change nothing. */
  written?: string;
  /** Its evaluations when it was last stored, if it was at rest then. More need the user's hand. */
  restedAt?: number;
  /** The evaluations that it had when the user cleared the storage. Only more work is stored. */
  clearedAt?: number;
}

export class Autosave extends Emitter<"list" | "slot"> {
  private readonly session: Session;
  private current: Tracked | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failing = false;
  private persistence: Promise<boolean> | undefined;

  constructor(session: Session) {
    super();
    this.session = session;
    session.on("run", () => this.changeRun());
    session.on("checkpoint", () => {
      if (!this.current?.written) this.storeCurrent();
      else this.timer ??= setTimeout(() => this.storeCurrent(), WRITE_INTERVAL);
    });
    session.on("data", () => this.storeCurrent());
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
    return current && !isCleared(current) && shouldStore(current.run) ? current.slot.id : undefined;
  }

  /** Whether the current run would be kept, had the user not cleared it. */
  get isCleared(): boolean {
    return !!this.current && isCleared(this.current);
  }

  /** `abandoned` if it cannot be opened, or the user has asked for another run meanwhile. */
  async restore(id: string): Promise<"opened" | "missing" | "abandoned"> {
    const overtaken = this.session.beginRequest();
    await this.queue;
    const stored = await loadRun(id).catch(() => null);
    if (!stored) return "missing";
    return !overtaken.aborted && (await this.resume(stored, stored.slot)) ? "opened" : "abandoned";
  }

  /** Gives the function that undoes it. */
  async clear(): Promise<() => Promise<void>> {
    const current = this.isCleared ? null : this.current;
    const slot = current?.slot;
    const resting = current && this.withhold(current);
    await this.queue;
    const putBack = await clearRuns();
    await resting;
    dismiss("kept");
    this.announce();
    return async () => {
      await putBack();
      dismiss("kept");
      if (current && slot && isCleared(current))
        Object.assign(current, { slot, clearedAt: undefined });
      this.storeCurrent();
      this.announce();
    };
  }

  /** A cleared run must not be stored again unasked, and no work may go unstored: so it pauses. */
  private async withhold(tracked: Tracked): Promise<void> {
    const { session } = this;
    if (!shouldStore(tracked.run)) return;
    markCleared(tracked, Infinity);
    if (tracked === this.current && session.status === "training") {
      session.pause();
      if (session.status === "training") await session.until("status", () => true);
    }
    tracked.clearedAt = tracked.run.evaluations;
  }

  private announce(): void {
    this.emit("slot");
    this.emit("list");
  }

  private resume(run: StoredRun, stored: Slot): Promise<boolean> {
    const { source, saved, version, paused, converged, settled, opened, waiting, seconds } = run;
    dismiss("kept");
    const origin = { converged, settled, opened, waiting, seconds, stored };
    return this.session.open({ source, saved, version, paused, origin });
  }

  private changeRun(): void {
    const { run } = this.session;
    if (!run) return;
    const previous = this.current;
    const slot = run.origin.stored ?? newSlot();
    this.current = { run, slot: { ...slot } };
    if (previous && previous.slot.id !== slot.id && shouldStore(previous.run))
      this.putAside(previous);
    this.announce();
  }

  /** The way back holds the run in memory, so it works even where storage does not. */
  private putAside(previous: Tracked): void {
    const stored = describe(previous.run);
    const { slot } = previous;
    const back = { label: "Go back", act: () => void this.resume(stored, slot) };
    const title = titleOf(previous.run);
    if (this.failing || isCleared(previous)) {
      offer("kept", `The previous run (${title}) is not stored, and ends with this message.`, back);
    } else {
      notify("kept", `The previous run is kept: ${title}.`, back);
    }
    if (!isCleared(previous)) this.write(previous, stored, false);
  }

  private storeCurrent(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { current } = this;
    if (!current || !this.storedRun) return;
    const { run } = current;
    const { evaluations, converged, paused, latest, setup } = run;
    const state = [
      evaluations,
      converged,
      paused,
      latest.point.estimate,
      setup.data.tile.order,
    ].join();
    if (state === current.written) return;
    current.written = state;
    this.write(current, describe(run), true);
    this.emit("slot");
  }

  private write(tracked: Tracked, stored: StoredRun, current: boolean): void {
    const { run, slot } = tracked;
    const label: Label = { title: titleOf(run), current, cheap: !isCostly(run) };
    const restedAt = stored.paused || stored.converged ? run.evaluations : undefined;
    this.queue = this.queue.then(async () => {
      try {
        const result = await storeRun(slot, stored, label);
        if (!result) return this.followOtherTab(tracked, slot);
        // Without this, a browser that is short of space may remove what a site has stored.
        this.persistence ??= navigator.storage?.persist().catch(() => false);
        Object.assign(slot, result.slot);
        tracked.restedAt = restedAt;
        if (this.failing) dismiss("storage");
        this.failing = false;
        const { dropped } = result;
        if (result.forked) {
          notify("storage", "Another tab has this run open too. Each now keeps its own copy.");
        } else if (dropped) {
          notify("storage", `Only ${MOST_RUNS} runs are kept; an old one went: ${dropped.title}.`);
        }
        this.announce();
      } catch (error) {
        if (!this.failing) warn("storage", describeFailure(error));
        this.failing = true;
      }
    });
  }

  private async followOtherTab(tracked: Tracked, cleared: Slot): Promise<void> {
    if (tracked.slot !== cleared) return;
    const { restedAt } = tracked;
    if (restedAt === undefined) await this.withhold(tracked);
    else markCleared(tracked, restedAt);
    if (tracked !== this.current) this.putAside(tracked);
    else if (!isCleared(tracked)) this.storeCurrent();
    else offer("storage", `Stored data was cleared in another tab. ${UNTIL_MORE_WORK}`);
    this.announce();
  }
}

function newSlot(): Slot {
  return { id: randomId(), revision: "" };
}

function markCleared(tracked: Tracked, clearedAt: number): void {
  Object.assign(tracked, { slot: newSlot(), written: undefined, clearedAt });
}

function isCleared({ run, clearedAt }: Tracked): boolean {
  return clearedAt !== undefined && run.evaluations <= clearedAt;
}

function describe(run: Run): StoredRun {
  const { paused, converged, settled, seconds, origin, setup } = run;
  const { source } = setup.data;
  const [saved, version] = [run.saved(), TABLES.formatVersion];
  const { opened = false, waiting } = origin;
  return { saved, version, source, paused, converged, settled, seconds, opened, waiting };
}

function describeFailure(error: unknown): string {
  const full = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = full ? "The browser’s storage is full" : "The browser does not allow storage here";
  return `${cause}, so this run will not survive a reload. It goes on; save the model to keep it.`;
}
