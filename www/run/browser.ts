/** What the session needs of a browser. */

import { connect } from "../../lib/worker/client.ts";
import type { Environment } from "./training-loop.ts";

/** Milliseconds to wait in a hidden tab, which has no frames. */
const FRAMELESS_WAIT = 250;

export const BROWSER: Environment = {
  startTrainer: (signal) =>
    connect(
      new Worker(new URL("./trainer.worker.ts", import.meta.url), { type: "module" }),
      signal,
    ),

  nextFrame: () =>
    new Promise((resolve) => {
      const frame = requestAnimationFrame(done);
      const timer = setTimeout(done, FRAMELESS_WAIT);
      function done() {
        cancelAnimationFrame(frame);
        clearTimeout(timer);
        resolve();
      }
    }),

  isHidden: () => document.hidden,
};
