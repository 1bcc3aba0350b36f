/** The measures that compare any two models, each with its meaning a click away. */

import { formatCount, formatShare } from "../../lib/format.ts";
import type { ShownMeasures } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { button, byId, element, setText } from "../shared/dom.ts";
import { offer } from "../shared/notices.ts";

interface Measure {
  name: Exclude<keyof ShownMeasures, "estimate" | "outdated">;
  id: string;
  label: string;
  format(value: number): string;
  meaning: string;
}

const MEASURES: Measure[] = [
  {
    name: "unexplained",
    id: "unexplained",
    label: "unexplained",
    format: formatShare,
    meaning:
      "Unexplained is the share of the examples’ variation that the model fails to rebuild. 0% is a perfect copy, and 100% is no better than answering with the mean example. Unlike the cost, it compares any two models.",
  },
  {
    name: "active",
    id: "active",
    label: "active",
    format: (value) => value.toFixed(value < 10 ? 2 : 1),
    meaning:
      "Active is how many units are on for an example, on average: the fewer, the sparser. A unit is on above 0, or in the KL model, whose sigmoids never reach 0, above a tenth of its own peak.",
  },
  {
    name: "dead",
    id: "dead",
    label: "dead",
    format: formatCount,
    meaning:
      "Dead units are on for no example, or in the KL model answer all examples alike. They add nothing.",
  },
  {
    name: "twins",
    id: "twins",
    label: "twins",
    format: formatCount,
    meaning:
      "Twins are units that rebuild nearly the same pattern as an earlier unit, with a cosine above 0.95. One of the two would do.",
  },
  {
    name: "heldOut",
    id: "held-out",
    label: "held out",
    format: formatShare,
    meaning:
      "Held out is the unexplained share on examples that training has not seen, found whenever it rests. If it is far above the share on the training examples, the model has learnt those by heart.",
  },
];

export function mountMeasures(session: Session): void {
  for (const { name, id, label, format, meaning } of MEASURES) {
    const explain = button(label, () => offer("measure", meaning), { title: meaning });
    const value = element("dd", { id }, "–");
    const entry = element("div", { class: "measure" }, element("dt", {}, explain), value);
    byId("measures").append(entry);

    function show(): void {
      const { measures } = session;
      const found = measures?.[name];
      const isKnown = typeof found === "number" && Number.isFinite(found);
      setText(value, isKnown ? format(found) : "–");
      value.toggleAttribute("data-estimate", isKnown && !!measures?.estimate);
      if (found !== undefined) entry.hidden = found === null;
    }
    session.on(["measures", "checkpoint"], show);
    if (name !== "heldOut") continue;
    // Whether there are such examples shows when the run first rests.
    entry.hidden = true;
    session.on("data", () => entry.setAttribute("hidden", ""));
  }
}
