/** Calling a worker that runs `serve` of server.ts. */

import { type Endpoint, releaseProxy, wrap } from "comlink";

type Calls<Api> = {
  [Name in keyof Api]: Api[Name] extends (...input: infer Input) => infer Output
    ? (...input: Input) => Promise<Awaited<Output>>
    : never;
};

export interface WorkerClient<Api> {
  /** The worker's functions. They reject with `WorkerLost` once it is dead, and never hang. */
  call: Calls<Api>;
  readonly alive: boolean;
  /** Ends the worker at once. Calls in flight reject. */
  stop(): void;
}

/** A browser's `Worker`, or Node's dressed as one. */
export interface WorkerHandle extends Endpoint {
  terminate(): void;
}

export class WorkerLost extends Error {}

const FAILED = "Part of the page could not be downloaded or started; check the connection.";
const KILLED = "The browser stopped a background worker, perhaps for lack of memory.";

/**
 * Write `new Worker(new URL("./x.ts", import.meta.url), { type: "module" })` for Vite to find.
 * `signal` stops the worker.
 */
export function connect<Api>(worker: WorkerHandle, signal?: AbortSignal): WorkerClient<Api> {
  const remote = wrap<Record<string, (...input: unknown[]) => unknown>>(worker);
  const waiting = new Set<(error: Error) => void>();
  let loss: WorkerLost | null = null;

  const stop = () => end("The work was cancelled.");
  signal?.addEventListener("abort", stop);

  function end(message: string): void {
    if (loss) return;
    signal?.removeEventListener("abort", stop);
    loss = new WorkerLost(message);
    // Comlink holds the worker until its proxy is collected, and the worker's listeners hold the proxy.
    remote[releaseProxy]();
    worker.terminate();
    for (const reject of waiting) reject(loss);
    waiting.clear();
  }

  function invoke(name: string, input: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (loss) return reject(loss);
      waiting.add(reject);
      remote[name]?.(...input)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  }

  worker.addEventListener("error", (event) => {
    event.preventDefault();
    const { message } = event as ErrorEvent;
    end(message ? `A background worker failed: ${message}` : FAILED);
  });

  // A killed worker sends no event, but the browser then hands on the lock that it held.
  // Locks exist in secure contexts only.
  if (globalThis.isSecureContext) {
    const lock = `worker-${crypto.randomUUID()}`;
    invoke("holdLock", [lock])
      .then(() => navigator.locks.request(lock, () => end(KILLED)))
      .catch(() => {}); // Blocking site data also forbids locks; the worker is still of use.
  }

  return {
    call: new Proxy({} as Calls<Api>, {
      get:
        (_, name: string) =>
        (...input: unknown[]) =>
          invoke(name, input),
    }),
    get alive() {
      return loss === null;
    },
    stop,
  };
}
