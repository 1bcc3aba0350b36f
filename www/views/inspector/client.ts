/** The page's end of the inspector: a worker that lives only while some figure needs it. */

import { connect, type WorkerClient } from "../../../lib/worker/client.ts";
import type { Moment, Session, TrainingData } from "../../session.ts";
import type { Queries } from "./queries.ts";
import type { InspectorApi } from "./worker.ts";

type Input<Name extends keyof Queries> = Queries[Name] extends (
  subject: never,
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

export class Inspector {
  private worker: WorkerClient<InspectorApi> | null = null;
  /** What the worker holds already. */
  private sent: { data: TrainingData; moment: Moment } | null = null;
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

  about(data: TrainingData, moment: Moment): Inspect {
    return ((query, ...input) => this.ask(data, moment, query, input)) as Inspect;
  }

  private async ask(data: TrainingData, moment: Moment, query: keyof Queries, input: unknown[]) {
    if (data !== this.session.data) throw new Error("The data has changed.");
    if (!this.worker?.alive) {
      const worker = new Worker(new URL("./worker.ts", import.meta.url), {
        type: "module",
        name: "inspector",
      });
      this.worker = connect<InspectorApi>(worker);
      this.sent = null;
    }
    const news = {
      data: data === this.sent?.data ? null : data,
      moment: moment === this.sent?.moment ? null : moment,
    };
    this.sent = { data, moment };
    const release = this.hold();
    try {
      return await this.worker.call.ask(news, query, input);
    } finally {
      release();
    }
  }
}
