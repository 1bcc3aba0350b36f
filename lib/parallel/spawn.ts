/** Starts worker.ts, in a browser or in Node. */

import type { WorkerHandle } from "../worker/client.ts";

export function coreCount(): number {
  return (
    globalThis.navigator?.hardwareConcurrency ??
    globalThis.process?.getBuiltinModule("node:os").availableParallelism() ??
    1
  );
}

export function spawn(): WorkerHandle {
  return typeof Worker === "function"
    ? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" })
    : spawnInNode();
}

function spawnInNode(): WorkerHandle {
  const threads = process.getBuiltinModule("node:worker_threads");
  const thread = new threads.Worker(new URL(/* @vite-ignore */ "./worker.ts", import.meta.url));
  const events = new EventTarget();
  let unanswered = 0;
  thread.on("message", (data) => {
    // An idle thread must not keep the process alive.
    if (--unanswered === 0) thread.unref();
    events.dispatchEvent(new MessageEvent("message", { data }));
  });
  thread.on("error", ({ message }) => {
    events.dispatchEvent(Object.assign(new Event("error"), { message }));
  });
  return Object.assign(events, {
    postMessage(message: unknown, transfer?: Transferable[]) {
      unanswered++;
      thread.ref();
      thread.postMessage(message, transfer as ArrayBuffer[]);
    },
    terminate: () => void thread.terminate(),
  });
}
