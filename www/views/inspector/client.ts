/** The page's end of the inspector: a worker that lives only while some figure needs it. */

import type { Checkpoint } from "../../../lib/types.ts";
import { connect, type WorkerClient } from "../../../lib/worker/client.ts";
import type { TrainingData } from "../../run/messages.ts";
import type { Session } from "../../run/session.ts";
import type { DataRequest } from "../../shared/load-data.ts";
import type { Queries } from "./queries.ts";
import type { InspectorApi } from "./worker.ts";

type Input<Name extends keyof Queries> = Queries[Name] extends (
  context: never,
  ...input: infer Rest
) => unknown
  ? Rest
  : never;

/** Runs one of queries.ts on a given state of the run. */
export type Inspect = <Name extends keyof Queries>(
  query: Name,
  ...input: Input<Name>
) => Promise<Awaited<ReturnType<Queries[Name]>>>;

/** Long enough to scroll past a paragraph without preparing the data again. */
const LINGER_MS = 8000;

export function startInspector(data: DataRequest, name: string, signal?: AbortSignal) {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name });
  const client = connect<InspectorApi>(worker, signal);
  // Should the worker be dead, the call that follows reports it.
  client.call.setData(data).catch(() => {});
  return client;
}

export class Inspector {
  private worker: WorkerClient<InspectorApi> | null = null;
  /** What the worker holds already. */
  private sent: Checkpoint | null = null;
  private holds = 0;
  private linger: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly session: Session) {
    session.on("data", () => this.stop());
  }

  /** Keeps the worker, once there is one, until the returned function is called. */
  hold(): () => void {
    this.holds++;
    clearTimeout(this.linger);
    return () => {
      if (--this.holds === 0) this.linger = setTimeout(() => this.stop(), LINGER_MS);
    };
  }

  /** Ends the worker, so that nothing it was computing can arrive. A later query starts another. */
  private stop(): void {
    this.worker?.stop();
    this.worker = null;
  }

  about(data: TrainingData, checkpoint: Checkpoint): Inspect {
    return ((query, ...input) => this.ask(data, checkpoint, query, input)) as Inspect;
  }

  private async ask(
    data: TrainingData,
    checkpoint: Checkpoint,
    query: keyof Queries,
    input: unknown[],
  ) {
    if (data !== this.session.data) throw new Error("The data has changed.");
    if (!this.worker?.alive) {
      this.worker = startInspector(data, "inspector");
      this.sent = null;
    }
    const { model, units, point } = checkpoint;
    const news = checkpoint === this.sent ? null : { model, units, point };
    this.sent = checkpoint;
    const release = this.hold();
    try {
      return await this.worker.call.ask(news, query, input);
    } finally {
      release();
    }
  }
}
