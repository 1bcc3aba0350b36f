/** What a view is given, and the one way in which it follows the running model. */

import type { Moment, Session, TrainingData } from "../session.ts";
import { element } from "../shared/dom.ts";
import type { Inspect, Inspector } from "./inspector/client.ts";
import { LiveFigure } from "./live-figure.ts";

/** One state of the run, and the means to compute more about it off the page's thread. */
export interface Scene extends Moment {
  data: TrainingData;
  inspect: Inspect;
}

export class Panel {
  private readonly noData = element(
    "p",
    { class: "muted" },
    "This view fills in once the examples are loaded.",
  );

  constructor(
    readonly root: HTMLElement,
    readonly session: Session,
    private readonly inspector: Inspector,
  ) {}

  /** Null until the first run has loaded. */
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

  get isOpen(): boolean {
    return this.root.closest("details")?.open === true;
  }

  onToggle(listener: (open: boolean) => void): void {
    this.root.closest("details")?.addEventListener("toggle", () => listener(this.isOpen));
  }

  /**
   * Calls `draw` whenever the model has moved on, but only while `figure` is in sight, and never
   * twice at once. Returns the function to call when something else that it shows has changed.
   */
  live(figure: HTMLElement, draw: (scene: Scene) => void | Promise<void>): () => void {
    const drawScene = () => {
      const { scene } = this;
      if (!scene) return this.root.prepend(this.noData);
      this.noData.remove();
      return draw(scene);
    };
    return new LiveFigure(figure, drawScene, this.session, this.inspector).refresh;
  }
}
