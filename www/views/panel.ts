/** What a view is given, and the one way in which it follows the running model. */

import { messageOf } from "../../lib/format.ts";
import type { Sparsity } from "../../lib/types.ts";
import type { DrawnCheckpoint, TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { element } from "../shared/dom.ts";
import { nounsOf, traitsOf } from "./data-traits.ts";
import type { Inspect, Inspector } from "./inspector/client.ts";
import { LiveFigure } from "./live-figure.ts";
import { isModel } from "./other-model.ts";

/** The shown checkpoint, and the means to compute more about it off the page's thread. */
export interface FigureContext extends DrawnCheckpoint {
  data: TrainingData;
  inspect: Inspect;
}

export type LoadView = () => Promise<{ mount(panel: Panel): void }>;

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
    private readonly only?: Sparsity,
  ) {
    session.on("data", () => this.fitProse());
  }

  /** Downloads a view and mounts it. If that fails, it says so in the view's place and gives false. */
  async load(view: LoadView): Promise<boolean> {
    try {
      const module = await view();
      this.root.replaceChildren();
      module.mount(this);
      return true;
    } catch (error) {
      const advice = "This view could not be loaded. Check the connection, then reload the page.";
      const message = `${advice} (${messageOf(error)})`;
      this.root.replaceChildren(element("p", { class: "error", role: "alert" }, message));
      return false;
    }
  }

  /** Null until the first run has loaded, and under a model that the view is not about. */
  get context(): FigureContext | null {
    const { data, checkpoint } = this.session;
    if (!data || !checkpoint || !this.suitsModel) return null;
    return { ...checkpoint, data, inspect: this.inspector.about(data, checkpoint) };
  }

  /** Fills the view with prose that was bundled with the page. Never pass it a user's text. */
  setProse(html: string): void {
    this.root.innerHTML = html;
    this.fitProse();
  }

  /** Shows each `[data-for]` only if all its traits hold, and names the examples in `[data-noun]`. */
  private fitProse(): void {
    const { data } = this.session;
    const traits = data ? traitsOf(data) : [];
    for (const part of this.root.querySelectorAll<HTMLElement>("[data-for]")) {
      part.hidden = !part.dataset.for?.split(" ").every((trait) => traits.includes(trait));
    }
    if (!data) return;
    for (const [name, noun] of Object.entries(nounsOf(data))) {
      for (const gap of this.root.querySelectorAll(`[data-noun="${name}"]`)) gap.textContent = noun;
    }
  }

  /** The element of the prose that has `data-part="{name}"`. */
  part<Type extends HTMLElement = HTMLElement>(name: string): Type {
    const found = this.root.querySelector<Type>(`[data-part="${name}"]`);
    if (!found) throw new Error(`The view has no part "${name}".`);
    return found;
  }

  get isOpen(): boolean {
    return this.root.closest("details")?.open === true && this.suitsModel;
  }

  private get suitsModel(): boolean {
    return !this.only || isModel(this.session, this.only);
  }

  onToggle(listener: (open: boolean) => void): void {
    this.root.closest("details")?.addEventListener("toggle", () => listener(this.isOpen));
    let suited = this.suitsModel;
    this.session.on(["settings", "data"], () => {
      if (suited === this.suitsModel) return;
      suited = !suited;
      listener(this.isOpen);
    });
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
