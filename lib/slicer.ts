/** Long work in slices, between which the thread hears its messages. */

/** How long the thread may go without hearing them. */
const DEAF_MS = 3;

export class Slicer {
  /** When the present slice should end. */
  deadline = 0;
  /** Each job has its own number, and ends early once that is no longer the latest. */
  #job = 0;

  /** Ends any earlier job. The result tells whether this one may go on. */
  begin(): () => boolean {
    const job = ++this.#job;
    return () => job === this.#job;
  }

  interrupt(): void {
    this.#job++;
  }

  /** Whether messages have had to wait for long enough. */
  get mustListen(): boolean {
    return performance.now() > this.deadline;
  }

  async listen(): Promise<void> {
    await nextTask();
    this.deadline = performance.now() + DEAF_MS;
  }

  /** Calls `work` until it has a result. It gives null if it is interrupted. */
  async run<T>(work: (deadline: number) => T | undefined): Promise<T | null> {
    const goesOn = this.begin();
    for (;;) {
      if (this.mustListen) await this.listen();
      if (!goesOn()) return null;
      const result = work(this.deadline);
      if (result !== undefined) return result;
    }
  }
}

/** A timer would do, but browsers delay timers, by up to a minute in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
