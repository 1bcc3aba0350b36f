/** Things to try: each starts the main run, and shows it beside the standard one. */

import { min } from "d3-array";
import { formatCost, messageOf } from "../../../lib/format.ts";
import { applicable, changesBetween, presetSettings } from "../../../lib/settings.ts";
import type { HistoryPoint } from "../../../lib/types.ts";
import { element, setText } from "../../shared/dom.ts";
import { createPlot, type Point } from "../figures/plot.ts";
import { fillValues, paintInto } from "../figures/slots.ts";
import type { Panel } from "../panel.ts";
import { trainAside } from "../side-runs/pool.ts";
import type { SideRunProgress } from "../side-runs/side-run.ts";
import { EXPERIMENTS, type Experiment } from "./experiments.ts";
import prose from "./prose.html?typeset";
import "./experiments.css";

const STANDARD = presetSettings("natural");
/** Every run falls from about 50 to below this at once; what matters happens beneath. */
const CURVE_CEILING = 0.55;

export function mount(panel: Panel): void {
  panel.setProse(prose);
  new Experiments(panel).mountChoices();
}

class Experiments {
  /** The experiment that the main run is doing. */
  private active: Experiment | null = null;
  private standard: readonly HistoryPoint[] = [];
  private standardDone = false;
  private standardRunning: AbortController | null = null;
  private readonly refresh: () => void;

  constructor(private readonly panel: Panel) {
    const { session } = panel;
    const drawCurves = createPlot(panel.part("curves"));
    this.refresh = panel.live(panel.part("stage"), async ({ inspect, point }) => {
      const trial = panel.part("trial");
      paintInto(trial, (await inspect("filters")).raster, "The filters of this experiment");
      fillValues(trial, { score: score(point) });
      drawCurves(curves(this.standard, session.history));
    });
    // The sentence is true of the experiment's own settings only.
    session.on(["settings", "data"], () => {
      if (this.active && !this.isRunning(this.active)) this.show(null);
    });
    panel.onToggle((open) => (open ? this.trainStandard() : this.standardRunning?.abort()));
    panel.part("restore").addEventListener("click", () => {
      panel.root.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus();
      session.startPreset("natural");
    });
  }

  mountChoices(): void {
    const choices = EXPERIMENTS.map((experiment) => {
      const { id, title, setup } = experiment;
      const attributes = { type: "button", "data-experiment": id, "aria-pressed": "false" };
      const choice = element(
        "button",
        attributes,
        element("b", {}, title),
        " ",
        element("small", {}, setup),
      );
      choice.addEventListener("click", () => this.start(experiment));
      return choice;
    });
    this.panel.part("choices").append(...choices);
  }

  private async start(experiment: Experiment): Promise<void> {
    const started = await this.panel.session.startPreset("natural", experiment.changes);
    if (!started || !this.isRunning(experiment)) return;
    this.show(experiment);
    this.panel.part("stage").scrollIntoView({ block: "nearest" });
    await this.trainStandard();
  }

  private isRunning({ changes }: Experiment): boolean {
    const { settings, data } = this.panel.session;
    const wanted = { ...STANDARD, ...changes };
    const differences = applicable(changesBetween(wanted, settings), settings);
    return Object.keys(differences).length === 0 && data?.source.origin === "preset";
  }

  private show(experiment: Experiment | null): void {
    this.active = experiment;
    for (const choice of this.panel.root.querySelectorAll<HTMLElement>("[data-experiment]")) {
      choice.setAttribute("aria-pressed", String(choice.dataset.experiment === experiment?.id));
    }
    this.panel.part("stage").hidden = !experiment;
    setText(this.panel.part("look-for"), experiment?.lookFor ?? "");
    fillValues(this.panel.part("trial"), { title: experiment?.title ?? "" });
    this.refresh();
  }

  /** Takes a second or two, once. Closing the view ends it, and opening it starts it again. */
  private async trainStandard(): Promise<void> {
    if (!this.active || !this.panel.isOpen || this.standardDone || this.standardRunning) return;
    const figure = this.panel.part("standard");
    const onProgress = ({ mosaic, history, outcome }: SideRunProgress) => {
      this.standard = history;
      this.standardDone = outcome !== null;
      paintInto(figure, mosaic.raster, "The filters of the standard run");
      fillValues(figure, { score: score(history.at(-1)) });
      this.refresh();
    };
    this.standardRunning = new AbortController();
    const data = {
      source: { origin: "preset", preset: "natural" },
      settings: STANDARD,
    } as const;
    const job = { settings: STANDARD, maxEvaluations: Infinity, onProgress };
    await trainAside(data, [job], 1, this.standardRunning.signal).catch((error) => {
      fillValues(figure, { score: messageOf(error) });
    });
    this.standardRunning = null;
  }
}

function score(point: HistoryPoint | undefined): string {
  if (!point) return "";
  return `cost ${formatCost(point.total, point)}, error ${formatCost(point.reconstruction, point)}`;
}

function curves(standard: readonly HistoryPoint[], trial: readonly HistoryPoint[]) {
  const line = (history: readonly HistoryPoint[]) =>
    history
      .filter((_, at) => (history[at + 1]?.total ?? 0) <= CURVE_CEILING)
      .map(({ evaluations, total }): Point => [evaluations, total]);
  const [before, after] = [line(standard), line(trial)];
  const both = [...before, ...after];
  const lowest = Math.min(min(both, (point) => point[1]) ?? 0, 0.42);
  const end = (points: Point[]) => points.at(-1) ?? [0, 0];
  return {
    x: { label: "evaluations", from: 0, to: Math.max(100, end(before)[0], end(after)[0]) },
    y: { label: "cost (dashed: the standard run)", from: lowest - 0.02, to: CURVE_CEILING },
    marks: [
      { kind: "line", points: before, class: "faint dashed" },
      { kind: "line", points: after, class: "accent" },
    ],
    description: `The cost is ${formatCost(end(after)[1])} after ${end(after)[0]} evaluations; in the standard run, ${formatCost(end(before)[1])} after ${end(before)[0]}.`,
  } as const;
}
