/** Reconstruction: of a patch, a whole picture, unseen patches and a drawing. */

import { extent } from "d3-array";
import { formatCount, formatCountOf, formatNumber } from "../../../lib/format.ts";
import { settingNamed } from "../../../lib/settings.ts";
import type { TrainingData } from "../../run/messages.ts";
import { element, setText } from "../../shared/dom.ts";
import { subjectOf } from "../../shared/subject.ts";
import { ExampleChooser } from "../figures/example-chooser.ts";
import { namesOf } from "../figures/example-names.ts";
import { namingOf } from "../figures/once-per-data.ts";
import { liveWithPhotograph } from "../figures/photograph-chooser.ts";
import { createPlot, type Drawing, type Point } from "../figures/plot.ts";
import { fillMosaics, fillValues, formatActivation, paintInto } from "../figures/slots.ts";
import type { FigureContext, Panel } from "../panel.ts";
import { Pad } from "./pad.ts";
import prose from "./prose.html?typeset";
import type { drawingRecipe } from "./queries.ts";
import "../formulas.css";
import "./reconstruction.css";

type Recipe = Awaited<ReturnType<typeof drawingRecipe>>;

const NAMES_SHOWN = 6;

export function mount(panel: Panel): void {
  panel.setProse(prose);
  mountPatch(panel);
  mountWholePicture(panel);
  mountGeneralisation(panel);
  mountDrawing(panel);
}

function mountPatch(panel: Panel): void {
  const figure = panel.part("recipe");
  const slider = panel.part<HTMLInputElement>("kept");
  // The reader's number holds for one patch; each new one starts from its own.
  let chosen: { index: number; kept: number } | null = null;
  let shownIndex = 0;

  const plot = createPlot(panel.part("values"));

  const refresh = new ExampleChooser(panel).live(figure, async (context, index) => {
    if (chosen?.index !== index) chosen = null;
    const recipe = await context.inspect("exampleRecipe", index, chosen?.kept ?? null);
    const hasTiles = subjectOf(context.data) === "tiles";
    const names = hasTiles ? undefined : await strongestNames(context, recipe);
    shownIndex = index;
    slider.max = String(Math.max(1, recipe.active));
    if (!chosen) slider.value = String(recipe.kept);
    showRecipe(figure, recipe, names);
    if (!hasTiles) plot(valuesDrawing(recipe.values));
    fillValues(figure, {
      kept: formatCountOf(recipe.kept, "unit"),
      error: formatNumber(recipe.error),
      partialError: formatNumber(recipe.partialError),
    });
  });
  slider.addEventListener("input", () => {
    chosen = { index: shownIndex, kept: slider.valueAsNumber };
    refresh();
  });
}

/** What stands for each of a recipe's units where a tile cannot. */
async function strongestNames(context: FigureContext, { ingredients }: Recipe): Promise<string[]> {
  const nameOf = namesOf(await namingOf(context));
  const names = ingredients.map(async ({ unit }) => {
    const { strongest } = await context.inspect("unitActivity", unit, true);
    return strongest
      .slice(0, NAMES_SHOWN)
      .map(({ index }) => nameOf(index))
      .join(", ");
  });
  return Promise.all(names);
}

function valuesDrawing({ x, partial }: Record<"x" | "partial", Float32Array>): Drawing {
  const [from = 0, to = 1] = extent([...x, ...partial]);
  const pointsOf = (values: Float32Array) =>
    Array.from(values, (value, at): Point => [at + 1, value]);
  return {
    x: { label: "place in the vector", from: 1, to: x.length },
    y: { label: "value", from, to },
    marks: [
      { kind: "dots", points: pointsOf(x) },
      { kind: "line", points: pointsOf(partial), class: "reconstruction" },
    ],
    description: `The example's ${x.length} values as dots, and their reconstruction as a line.`,
  };
}

/** Each unit is shown by its entry in `names`, or else by its tile. */
function showRecipe(figure: HTMLElement, recipe: Recipe, names?: string[]): void {
  fillMosaics(figure, recipe.mosaics);
  const items = recipe.ingredients.map(({ unit, activation, mosaic }, place) => {
    const strength = element("b", {}, `× ${formatActivation(activation)}`);
    const item = element("li", {}, strength, `unit ${unit + 1}`);
    if (names) item.append(element("span", {}, names[place]));
    else paintInto(item, mosaic.raster, `What unit ${unit + 1} paints`);
    return item;
  });
  const unshown = recipe.kept - items.length;
  if (unshown > 0) items.push(element("li", { class: "more" }, `and ${unshown} more`));
  figure.querySelector(".ingredients")?.replaceChildren(...items);
}

function mountWholePicture(panel: Panel): void {
  const figure = panel.part("whole");
  liveWithPhotograph(panel, figure, async ({ inspect }, photograph) => {
    const { original, input, output, count, error } = await inspect("wholePicture", photograph);
    fillMosaics(figure, { input, output, ...(original && { original }) });
    fillValues(figure, { count: formatCount(count), error: formatNumber(error) });
  });
}

function mountGeneralisation(panel: Panel): void {
  const { session } = panel;
  const nineTenths = () => Math.floor(0.9 * (session.data?.count ?? 0));
  const holdBack = panel.part<HTMLButtonElement>("hold-back");
  holdBack.addEventListener("click", () => session.change({ examples: nineTenths() }));

  panel.live(panel.part("generalisation"), async ({ inspect }) => {
    const scores = await inspect("generalisation");
    for (const [row, score] of Object.entries(scores)) {
      fillValues(panel.part(row), {
        count: formatCount(score?.count ?? 0),
        error: formatError(score?.error),
        baseline: formatError(score?.baseline),
      });
    }
    holdBack.hidden = nineTenths() < settingNamed("examples").min;
    panel.part("none-left").hidden = scores.heldOut !== null;
  });
}

/** A dictionary takes examples at their own scale, which may be any. */
function formatError(error?: number): string {
  if (error === undefined) return "–";
  return error >= 0.01 && error < 100 ? error.toFixed(4) : formatNumber(error, 4);
}

function mountDrawing(panel: Panel): void {
  const figure = panel.part("drawing");
  const pad = new Pad(panel.part("pad"), () => refresh());
  let laidOut: TrainingData | null = null;

  const refresh = panel.live(figure, async ({ data, inspect }) => {
    if (data !== laidOut) {
      pad.lay(data.tile, data.visible, await inspect("paper"));
      laidOut = data;
    }
    const recipe = await inspect("drawingRecipe", pad.shades);
    showRecipe(figure, recipe);
    const [first] = recipe.ingredients;
    const answer = panel.part("answer");
    // Said only at rest: during training the answer changes several times a second.
    const most =
      first && panel.session.status !== "training" ? `Unit ${first.unit + 1} answers most.` : "";
    setText(answer, first ? most : "No unit answers.");
  });
  panel.session.on("status", refresh);
}
