/** What a view is given, and the one way in which it follows the running model. */

import type { Moment, Session, TrainingData } from "../session.ts";
import { button, element, messageOf } from "../shared/dom.ts";
import type { Inspect, Inspector } from "./inspector/client.ts";

/** One state of the run, and the means to compute more about it off the page's thread. */
export interface Scene extends Moment {
  data: TrainingData;
  inspect: Inspect;
}

/** While training runs, a figure rests this many times as long as it took to draw. */
const REST_PER_WORK = 3;
const SHORTEST_REST_MS = 120;
const LONGEST_REST_MS = 3000;

export class Panel {
  private readonly noData = element(
    "p",
    { class: "muted" },
    "This view needs examples that fit the model. It fills in once they are loaded.",
  );

  constructor(
    readonly root: HTMLElement,
    readonly session: Session,
    private readonly inspector: Inspector,
  ) {}

  /** Null while there is no model, or no data that fits it. */
  get scene(): Scene | null {
    const { data, moment } = this.session;
    if (!data || !moment) return null;
    return { ...moment, data, inspect: this.inspector.about(data, moment) };
  }

  /** Fills the view with prose that was bundled with the page. Never pass it a user's text. */
  setProse(html: string): void {
    this.root.innerHTML = html;
  }

  /** The element of the prose that has `data-part="{name}"`. */
  part<Type extends HTMLElement = HTMLElement>(name: string): Type {
    const found = this.root.querySelector<Type>(`[data-part="${name}"]`);
    if (!found) throw new Error(`The view has no part "${name}".`);
    return found;
  }

  onClose(listener: () => void): void {
    const details = this.root.closest("details");
    details?.addEventListener("toggle", () => details.open || listener());
  }

  /**
   * Calls `draw` whenever the model has moved on, but only while `figure` is in sight, and never
   * twice at once. Returns the function to call when something else that it shows has changed.
   * The figure's `data-state` is `fresh`, `stale`, or `foreign` while it shows other data.
   */
  live(figure: HTMLElement, draw: (scene: Scene) => void | Promise<void>): () => void {
    const { session } = this;
    const failure = element("p", { class: "error", role: "alert" });
    let release: (() => void) | null = null;
    let stale = true;
    let urgent = false;
    let busy = false;
    let rest: ReturnType<typeof setTimeout> | undefined;

    const update = async (): Promise<void> => {
      if (!release || !stale || busy || rest !== undefined) return;
      const { scene } = this;
      if (!scene) return this.root.prepend(this.noData);
      this.noData.remove();
      stale = false;
      urgent = false;
      busy = true;
      const started = performance.now();
      try {
        await draw(scene);
        failure.remove();
        if (scene.data === session.data) figure.dataset.state = stale ? "stale" : "fresh";
      } catch (error) {
        // New data ends the inspector's work on the old, and that is no failure.
        if (scene.data === session.data) {
          failure.replaceChildren(messageOf(error), " ", button("Try again", refresh));
          figure.after(failure);
        }
      }
      busy = false;
      if (session.state === "training" && !urgent) restAfter(performance.now() - started);
      else update();
    };

    function restAfter(work: number): void {
      const time = Math.min(Math.max(REST_PER_WORK * work, SHORTEST_REST_MS), LONGEST_REST_MS);
      rest = setTimeout(wake, time);
    }
    function wake(): void {
      clearTimeout(rest);
      rest = undefined;
      update();
    }
    function markStale(): void {
      stale = true;
      if (figure.dataset.state === "fresh") figure.dataset.state = "stale";
    }
    function refresh(): void {
      markStale();
      // A choice made while the figure is being drawn must not wait out the rest that follows.
      urgent = true;
      wake();
    }

    figure.dataset.state = "foreign";
    session.on(["data", "moment"], markStale);
    session.on("data", () => {
      figure.dataset.state = "foreign";
    });
    session.on("moment", update);
    session.on(["data", "state"], wake);
    watchSight(figure, (inSight) => {
      release?.();
      release = inSight ? this.inspector.hold() : null;
      wake();
    });

    return refresh;
  }
}

/** Out of sight is: scrolled away, inside a closed view, or in a hidden tab. */
function watchSight(figure: HTMLElement, onChange: (inSight: boolean) => void): void {
  const details = figure.closest("details");
  let onScreen = false;
  const report = () => onChange(onScreen && details?.open === true && !document.hidden);
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? false;
    report();
  }).observe(figure);
  details?.addEventListener("toggle", report);
  document.addEventListener("visibilitychange", report);
}
