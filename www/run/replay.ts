/** Showing an earlier point of a run. The worker draws it; while it does, the latest wish wins. */

import type { Frame, Snapshot } from "./messages.ts";

export class Replay {
  /** The point asked for; null when the newest is shown. */
  target: Snapshot | null = null;
  /** The last one drawn, which may lag behind `target`. */
  frame: Frame | null = null;
  private drawing = false;

  async show(snapshot: Snapshot, draw: (snapshot: Snapshot) => Promise<Frame>, drawn: () => void) {
    this.target = snapshot;
    if (this.drawing) return;
    this.drawing = true;
    try {
      for (let done: Snapshot | null = null; this.target && this.target !== done; ) {
        done = this.target;
        const frame = await draw(done);
        if (!this.target) break;
        this.frame = frame;
        drawn();
      }
    } finally {
      this.drawing = false;
    }
  }

  end(): void {
    this.target = null;
    this.frame = null;
  }
}
