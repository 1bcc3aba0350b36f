/** The states of the session, and what the page says of them. */

import type { HistoryPoint, Settings } from "../../lib/types.ts";
import type { DrawnCheckpoint } from "./messages.ts";
import type { RunRequest } from "./run.ts";

export type SettledState =
  /** No run has been asked for yet. */
  | { name: "empty" }
  /** The newest point is shown, and training goes on unless it is paused or has converged. */
  | { name: "live" }
  /** Training waits while an earlier point is shown with its settings. The worker draws it, so `drawn` may lag. */
  | { name: "replaying"; point: HistoryPoint; settings: Settings; drawn: DrawnCheckpoint | null }
  /** No worker trains. The run, if there is one, stays as it was. */
  | { name: "failed" };

/** A new worker prepares a run. Until it has its first point, all can go back to `before`. */
export interface Opening {
  name: "opening";
  request: RunRequest;
  cancel: AbortController;
  /** What share of its ZCA is done, once that has begun. */
  whitened?: number;
  before: { state: SettledState; settings: Settings; playing: boolean };
}

export type State = SettledState | Opening;

/** As `#status` shows it. */
export type Status = "loading" | "training" | "paused" | "converged" | "error";

export type Problem =
  /** A run could not be opened. With no `retry`, the one before it goes on. */
  | { kind: "refused"; error: unknown; retry?: () => void }
  /** The worker was lost, and a new one takes over. */
  | { kind: "recovering"; error: unknown; iteration: number }
  /** Training has stopped until `retry` is called. */
  | { kind: "stopped"; error: unknown; iteration: number; retry: () => void };
