/** When a figure is drawn: only in sight, one drawing at a time, and with rests during training. */

import { messageOf } from "../../lib/format.ts";
import type { Session } from "../run/session.ts";
import { button, element } from "../shared/dom.ts";
import type { Inspector } from "./inspector/client.ts";

/** While training runs, a figure rests this many times as long as it took to draw. */
const REST_PER_WORK = 3;
const SHORTEST_REST_MS = 120;
const LONGEST_REST_MS = 3000;

/** The element's `data-state` is `fresh`, `stale`, or `foreign` while it shows other data or none. */
export class LiveFigure {
  private readonly failure = element("p", { class: "error", role: "alert" });
  /** Lets go of the inspector. Null while out of sight. */
  private release: (() => void) | null = null;
  private stale = true;
  /** A choice that the reader makes during a drawing must not wait out the rest that follows. */
  private urgent = false;
  private drawing = false;
  private rest: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly figure: HTMLElement,
    private readonly draw: () => void | Promise<void>,
    private readonly session: Session,
    inspector: Inspector,
  ) {
    figure.dataset.state = "foreign";
    session.on("data", () => {
      figure.dataset.state = "foreign";
      this.refresh();
    });
    session.on("checkpoint", () => {
      this.markStale();
      this.update();
    });
    session.on("status", () => this.wake());
    watchSight(figure, (inSight) => {
      this.release?.();
      this.release = inSight ? inspector.hold() : null;
      this.wake();
    });
  }

  readonly refresh = (): void => {
    this.markStale();
    this.urgent = true;
    this.wake();
  };

  private markStale(): void {
    this.stale = true;
    if (this.figure.dataset.state === "fresh") this.figure.dataset.state = "stale";
  }

  private wake(): void {
    clearTimeout(this.rest);
    this.rest = undefined;
    this.update();
  }

  private async update(): Promise<void> {
    if (!this.release || !this.stale || this.drawing || this.rest !== undefined) return;
    // New data may have hidden the figure, which its observer reports only with the next frame.
    if (this.figure.closest("[hidden]")) return;
    [this.stale, this.urgent, this.drawing] = [false, false, true];
    const [started, isFirst] = [performance.now(), this.figure.dataset.state === "foreign"];
    await this.drawOrReport();
    this.drawing = false;

    if (this.session.status !== "training" || this.urgent) return this.update();
    // The first drawing also waits for the examples, which says nothing of what the next will take.
    const work = isFirst ? 0 : performance.now() - started;
    const rest = Math.max(REST_PER_WORK * work, SHORTEST_REST_MS);
    this.rest = setTimeout(() => this.wake(), Math.min(rest, LONGEST_REST_MS));
  }

  private async drawOrReport(): Promise<void> {
    const { figure, failure, session } = this;
    const { data, checkpoint } = session;
    try {
      await this.draw();
      failure.remove();
      if (data && checkpoint && data === session.data)
        figure.dataset.state = this.stale ? "stale" : "fresh";
    } catch (error) {
      // New data ends the inspector's work on the old, and that is no failure.
      if (data !== session.data) return;
      failure.replaceChildren(messageOf(error), " ", button("Try again", this.refresh));
      figure.after(failure);
    }
  }
}

/** Out of sight is: scrolled away, inside a closed view, or in a hidden tab. */
function watchSight(figure: HTMLElement, onChange: (inSight: boolean) => void): void {
  const details = figure.closest("details");
  let onScreen = false;
  const report = () => onChange(onScreen && details?.open !== false && !document.hidden);
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? false;
    report();
  }).observe(figure);
  details?.addEventListener("toggle", report);
  document.addEventListener("visibilitychange", report);
}
