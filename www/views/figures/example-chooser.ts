/** The training example that a view follows: picked from a gallery, by number, or at random. */

import { formatCount } from "../../../lib/format.ts";
import { button, element, setText } from "../../shared/dom.ts";
import { dismiss, warn } from "../../shared/notices.ts";
import { subjectOf } from "../../shared/subject.ts";
import { nounsOf } from "../data-traits.ts";
import type { FigureContext, Panel } from "../panel.ts";
import { namesOf } from "./example-names.ts";
import { createMosaicPicker } from "./mosaic-picker.ts";
import { namingOf, oncePerData } from "./once-per-data.ts";
import { paintInto } from "./slots.ts";
import "./example-chooser.css";

type Draw = (context: FigureContext, index: number) => Promise<void>;

const galleryOf = oncePerData(({ inspect }) => inspect("gallery"));

/** Fills the parts `gallery` and `chooser` of a view's prose. */
export class ExampleChooser {
  /** Null until the reader picks one. */
  private picked: number | null = null;
  private readonly refreshers: (() => void)[] = [];

  constructor(private readonly panel: Panel) {
    panel.session.on("data", () => {
      this.picked = null;
    });
    const gallery = panel.part("gallery");
    const show = createMosaicPicker(gallery, "patch", (index) => this.pick(index));
    this.live(gallery, async (context, index) => show((await galleryOf(context)).mosaic, index));
    this.mountBar(panel.part("chooser"));
  }

  /** As `Panel.live`, for a figure that also depends on the example. */
  live(figure: HTMLElement, draw: Draw): () => void {
    const refresh = this.panel.live(figure, async (context) => {
      const { liveliest } = await galleryOf(context);
      await draw(context, this.picked ?? liveliest);
    });
    this.refreshers.push(refresh);
    return refresh;
  }

  private pick(index: number): void {
    this.picked = index;
    for (const refresh of this.refreshers) refresh();
  }

  private mountBar(bar: HTMLElement): void {
    const count = () => this.panel.session.data?.count ?? 1;
    const thumbnail = element("span", { class: "chooser-thumbnail" });
    const number = element("input", { type: "number", min: 1, step: 1, required: true });
    const total = element("span", { class: "muted" });
    const random = button("Random", () => this.pick(Math.floor(Math.random() * count())));
    const [label, name] = [element("span", {}, "Patch"), element("b")];
    bar.append(thumbnail, element("label", {}, label, " ", number), total, name, random);

    let [shown, noun] = [-1, "patch"];
    number.addEventListener("change", () => {
      if (number.checkValidity()) {
        dismiss("setting");
        return this.pick(number.valueAsNumber - 1);
      }
      warn("setting", `The ${noun} must be a whole number from 1 to ${formatCount(count())}.`);
      number.value = shown < 0 ? "" : String(shown + 1);
    });
    this.live(bar, async (context, index) => {
      noun = nounsOf(context.data).example;
      setText(label, noun[0].toUpperCase() + noun.slice(1));
      number.max = String(count());
      setText(total, `of ${formatCount(count())}`);
      // Training redraws this bar, and must not overwrite what is being typed.
      if (index !== shown) number.value = String(index + 1);
      shown = index;
      const naming = await namingOf(context);
      const own = namesOf(naming)(index);
      setText(name, naming.names ? own : `${own} of all the data`);
      name.hidden = own === `#${index + 1}`;
      thumbnail.hidden = subjectOf(context.data) !== "tiles";
      const { raster } = await context.inspect("example", index);
      paintInto(thumbnail, raster, `${label.textContent} ${index + 1}`);
    });
  }
}
