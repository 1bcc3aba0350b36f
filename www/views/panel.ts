/** What a view is given, and the one way in which it follows the running model. */

import type { Checkpoint } from "../../lib/types.ts";
import type { TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { element } from "../shared/dom.ts";
import type { Inspect, Inspector } from "./inspector/client.ts";
import { LiveFigure } from "./live-figure.ts";

/** The shown checkpoint, and the means to compute more about it off the page's thread. */
export interface FigureContext extends Checkpoint {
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
  get context(): FigureContext | null {
    const { data, checkpoint } = this.session;
    if (!data || !checkpoint) return null;
    return { ...checkpoint, data, inspect: this.inspector.about(data, checkpoint) };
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
  live(figure: HTMLElement, draw: (context: FigureContext) => void | Promise<void>): () => void {
    const drawInContext = () => {
      const { context } = this;
      if (!context) return this.root.prepend(this.noData);
      this.noData.remove();
      return draw(context);
    };
    return new LiveFigure(figure, drawInContext, this.session, this.inspector).refresh;
  }
}
