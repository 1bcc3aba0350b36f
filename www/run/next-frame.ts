/** Milliseconds to wait in a hidden tab, which has no frames. */
const FRAMELESS_WAIT = 250;

export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const frame = requestAnimationFrame(done);
    const timer = setTimeout(done, FRAMELESS_WAIT);
    function done() {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      resolve();
    }
  });
}
