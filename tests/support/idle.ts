/** Waiting until a page has nothing left to do, so that a test can say that nothing more happens. */

import type { Page } from "playwright-core";
import { expect } from "vitest";

/** An init script. It tracks the frames, timers, worker calls and transactions that are under way. */
export function trackWork() {
  /** Longer timers only take a message away, or end a worker that is not in use. */
  const LONGEST_TIMER = 5000;
  const work = { pending: new Set(), begun: 0 };
  window.work = work;
  const begin = (key) => {
    work.begun++;
    work.pending.add(key);
  };
  const end = (key) => work.pending.delete(key);

  for (const [start, cancel] of [
    ["requestAnimationFrame", "cancelAnimationFrame"],
    ["setTimeout", "clearTimeout"],
    ["setInterval", "clearInterval"],
  ]) {
    const [schedule, unschedule] = [window[start], window[cancel]];
    work[start] = schedule.bind(window);
    window[start] = (callback, delay, ...rest) => {
      const repeats = start === "setInterval";
      const call = (...input) => {
        if (!repeats) end(start + id);
        callback(...input);
      };
      const id = schedule(call, delay, ...rest);
      if (repeats || !(delay > LONGEST_TIMER)) begin(start + id);
      return id;
    };
    window[cancel] = (id) => {
      end(start + id);
      unschedule(id);
    };
  }

  window.Worker = class extends Worker {
    #calls = [];
    constructor(...input) {
      super(...input);
      this.addEventListener("message", ({ data }) => end(data.id));
    }
    postMessage(call, ...rest) {
      this.#calls.push(call.id);
      begin(call.id);
      super.postMessage(call, ...rest);
    }
    terminate() {
      this.#calls.forEach(end);
      super.terminate();
    }
  };

  // The page opens its database for each transaction, and closes it afterwards.
  const [open, close] = [IDBFactory.prototype.open, IDBDatabase.prototype.close];
  IDBFactory.prototype.open = function (...input) {
    const request = open.apply(this, input);
    begin(request);
    request.addEventListener("error", () => end(request));
    request.addEventListener("success", () => end(request) && begin(request.result));
    return request;
  };
  IDBDatabase.prototype.close = function () {
    end(this);
    close.call(this);
  };
}

export function passFrames(page: Page, count: number) {
  return page.evaluate(async (count) => {
    while (count-- > 0) await new Promise(window.work.requestAnimationFrame);
  }, count);
}

/** Observers of size and sight report with the next frame, so nothing may begin for a few of them. */
export async function idle(page: Page) {
  const workInHand = async () => {
    const before = await page.evaluate("work.begun");
    await passFrames(page, 3);
    return page.evaluate(`work.pending.size + work.begun - ${before}`);
  };
  await expect.poll(workInHand).toBe(0);
}
