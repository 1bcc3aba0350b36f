/** The first screen's card for the words: a word as the sum of its units, and all the units. */

import { formatCount, formatCountOf } from "../../../lib/format.ts";
import type { Session } from "../../run/session.ts";
import { element, setText } from "../../shared/dom.ts";
import { activationHistogram } from "../figures/activation-histogram.ts";
import { namingOf } from "../figures/once-per-data.ts";
import { createPlot } from "../figures/plot.ts";
import { fillValues, formatActivation } from "../figures/slots.ts";
import type { Panel } from "../panel.ts";
import { UnitList } from "../unit-list/list.ts";
import { liveWithUnits, type UnitsContext } from "../unit-list/live-units.ts";
import { strongestOf } from "../unit-list/table.ts";
import prose from "./prose.html?typeset";
import type { wordSum } from "./queries.ts";
import { WordBox } from "./word-box.ts";
import "../unit-card.css";
import "./words.css";

type Sum = Awaited<ReturnType<typeof wordSum>>;
type Word = Sum & { place: number; name: string; all: readonly string[] };

const MOST_TERMS_SHOWN = 32;

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const { session } = panel;
  const box = new WordBox(panel.part("word"), () => refresh());
  const list = new UnitList(panel.part("units"), session);
  const showUnit = createUnitFigure(panel);

  const refresh = liveWithUnits(panel, panel.part("words"), async (context) => {
    const all = (await namingOf(context)).names ?? [];
    box.setWords(all);
    const { place } = box;
    const word = { place, name: all[place], all, ...(await context.inspect("wordSum", place)) };
    list.show(context);
    showSum(panel, context, word);
    await showUnit(context, word);
  });
  session.on("selectedUnit", refresh);
}

function showSum(panel: Panel, context: UnitsContext, { name, terms, explained }: Word): void {
  const { session } = panel;
  const units = formatCountOf(terms.length, "unit");
  const shown = terms.length > MOST_TERMS_SHOWN ? ` The strongest ${MOST_TERMS_SHOWN}:` : "";
  const verb = terms.length === 1 ? "explains" : "explain";
  const sentence = panel.part("sum");
  // Spoken only at rest: during training it changes several times a second.
  sentence.setAttribute("aria-live", session.status === "training" ? "off" : "polite");
  setText(
    sentence,
    terms.length === 0
      ? `No unit is on for “${name}”.`
      : `${units} ${verb} ${Math.round(100 * explained)}% of “${name}”.${shown || " Take one out:"}`,
  );

  // The buttons stay while training rewrites them, so that they keep the focus and lose no click.
  const list = panel.part("terms");
  const count = Math.min(terms.length, MOST_TERMS_SHOWN);
  while (list.children.length > count) list.lastElementChild?.remove();
  while (list.children.length < count) list.append(element("li", {}, termButton(session)));
  for (const [place, button] of [...list.querySelectorAll("button")].entries()) {
    const { unit, activation } = terms[place];
    const words = strongestOf(context.table, unit).map(context.nameOf);
    button.value = String(unit);
    button.setAttribute("aria-pressed", String(unit === session.selectedUnit));
    button.style.setProperty("--strength", String(activation / terms[0].activation));
    button.replaceChildren(
      element("span", { class: "word-sign" }, place === 0 ? "≈ " : "+ "),
      element("b", {}, `${formatActivation(activation)} `),
      element("span", { class: "word-term-unit" }, `× unit ${unit + 1} `),
      element("span", { class: "word-term-words" }, words.slice(0, 10).join(", ")),
    );
  }
}

function termButton(session: Session): HTMLButtonElement {
  const button = element("button", { type: "button" });
  button.addEventListener("click", () => {
    const unit = Number(button.value);
    session.selectUnit(unit === session.selectedUnit ? null : unit);
  });
  return button;
}

/** The picked unit's words and histogram, and what the word is like without it. */
function createUnitFigure(panel: Panel) {
  const figure = panel.part("unit");
  const plot = createPlot(panel.part("histogram"));
  // On a phone the figure opens below the screen's edge, so a click in the card brings it in.
  let wasClicked = false;
  panel.root.addEventListener("click", () => {
    wasClicked = panel.session.selectedUnit !== null && figure.hidden !== false;
  });
  return async ({ inspect, nameOf }: UnitsContext, word: Word) => {
    const unit = panel.session.selectedUnit;
    if (unit === null) {
      figure.hidden = true;
      return;
    }
    const isTerm = word.terms.some((term) => term.unit === unit);
    const [activity, nearest] = await Promise.all([
      inspect("wordActivity", unit, panel.session.status === "training"),
      isTerm ? inspect("wordsWithout", word.place, unit) : null,
    ]);
    figure.hidden = false;
    fillValues(figure, {
      unit: String(unit + 1),
      activity: `is on for ${formatCount(activity.on)} of ${formatCount(activity.count)} words:`,
      strongest: activity.strongest.map(({ index }) => nameOf(index)).join(", "),
    });
    const remains = nearest
      ? [
          `Without unit ${unit + 1}, “${word.name}” is nearest to `,
          element("b", {}, nearest.map((place) => word.all[place]).join(", ")),
        ]
      : [`Unit ${unit + 1} is not one of the units of “${word.name}”.`];
    panel.part("remains").replaceChildren(...remains);
    plot(activationHistogram(activity, "words"));
    if (wasClicked) figure.scrollIntoView({ block: "nearest" });
    wasClicked = false;
  };
}
