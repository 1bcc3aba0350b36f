/** Starts the contestants, each in a worker of its own. */

import type { Build } from "../../lib/wasm.ts";
import { connect, type WorkerClient } from "../../lib/worker/client.ts";
import type { Contestant } from "../workers/contestant.ts";
import type { Ours } from "../workers/ours.ts";
import type { TensorFlow } from "../workers/tensorflow.ts";

type Startable = Contestant & { start(...options: unknown[]): Promise<void> };

async function start<Api>(worker: Worker, ...options: unknown[]): Promise<WorkerClient<Api>> {
  const client = connect<Startable>(worker);
  await client.call.start(...options);
  return client as WorkerClient<unknown> as WorkerClient<Api>;
}

export const ours = (build: Build) =>
  start<Ours>(
    new Worker(new URL("../workers/ours.ts", import.meta.url), { type: "module" }),
    build,
  );

export const limit = (build: Build) =>
  start<Contestant>(
    new Worker(new URL("../workers/limit.ts", import.meta.url), { type: "module" }),
    build,
  );

export const ndarray = () =>
  start<Contestant>(
    new Worker(new URL("../workers/ndarray.ts", import.meta.url), { type: "module" }),
  );

export const tensorflow = (style: "automatic" | "byHand", threads: number) =>
  start<TensorFlow>(
    new Worker(new URL("../workers/tensorflow.ts", import.meta.url), { type: "module" }),
    style,
    threads,
  );

/** 1, 2, 4 and so on, up to the number of cores. */
export const THREAD_COUNTS = [1, 2, 4, 8].filter((count) => count <= navigator.hardwareConcurrency);
