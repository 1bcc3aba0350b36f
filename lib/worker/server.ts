/** The worker's half of client.ts. */

import { type Endpoint, expose } from "comlink";

/** Call it as the worker starts, before any `await`, or early calls are lost. */
export function serve(api: object, endpoint?: Endpoint): void {
  expose({ ...api, holdLock }, endpoint);
}

/** Resolves once the lock is held, which it is for as long as this worker lives. */
function holdLock(name: string): Promise<void> {
  return new Promise((held, refused) => {
    navigator.locks.request(name, () => new Promise(() => held())).catch(refused);
  });
}
