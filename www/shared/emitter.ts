/** Named events without a payload: listeners read what they need from the sender. */
export class Emitter<Name extends string> {
  private readonly target = new EventTarget();

  on(names: Name | Name[], listener: () => void): () => void {
    const subscription = new AbortController();
    for (const name of [names].flat()) {
      this.target.addEventListener(name, () => listener(), { signal: subscription.signal });
    }
    return () => subscription.abort();
  }

  /** Resolves at the first of these events at which `condition` holds. */
  until(names: Name | Name[], condition: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.on(names, () => {
        if (!condition()) return;
        unsubscribe();
        resolve();
      });
    });
  }

  /** A listener that throws is reported by the browser and does not stop the others. */
  protected emit(name: Name): void {
    this.target.dispatchEvent(new Event(name));
  }
}
