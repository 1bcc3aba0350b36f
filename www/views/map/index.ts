/** The map: a grid of runs over two settings, trained on background workers. */

import { sum } from "d3-array";
import { messageOf } from "../../../lib/format.ts";
import { differ } from "../../../lib/settings.ts";
import type { Settings } from "../../../lib/types.ts";
import type { TrainingData } from "../../run/messages.ts";
import type { Run } from "../../run/run.ts";
import { byId, element, setText } from "../../shared/dom.ts";
import { fillValues } from "../figures/slots.ts";
import { goTo } from "../navigation.ts";
import type { Panel } from "../panel.ts";
import { trainAside } from "../side-runs/pool.ts";
import { FILTERS_SHOWN, type SideRunProgress } from "../side-runs/side-run.ts";
import { type Axes, axisTitle, createGrid, type GridCell } from "./grid.ts";
import {
  type AxisName,
  affordableWorkers,
  evaluationsPerCell,
  LADDERS,
  MOST_EVALUATIONS,
  planCells,
} from "./plan.ts";
import prose from "./prose.html?typeset";
import "./map.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  fillValues(panel.root, { shown: String(FILTERS_SHOWN), evaluations: String(MOST_EVALUATIONS) });
  new SettingsMap(panel).clear();
}

class SettingsMap {
  private axes: Axes = { across: "lambda", up: "rho" };
  private cells: GridCell[] = [];
  /** The settings round which the cells were laid out. */
  private centre: Settings | null = null;
  /** What the cells were trained on. */
  private data: TrainingData | null = null;
  private running: AbortController | null = null;
  private message = "";
  /** The cell from which the main run began. */
  private loaded: { cell: GridCell; run: Run | null } | null = null;

  constructor(private readonly panel: Panel) {
    this.mountMenu("across", "up");
    this.mountMenu("up", "across");
    panel
      .part("start")
      .addEventListener("click", () => (this.running ? this.cancel() : this.train()));
    panel
      .part("show-filters")
      .addEventListener("click", () =>
        goTo(byId(byId("filters").hidden ? "filters-title" : "filters")),
      );
    panel.onToggle((open) => open || this.cancel());
    panel.session.on("data", () => {
      // Loading a cell with other hidden units replaces the data object, but not its examples.
      const [before, now] = [this.data, panel.session.data].map((data) => data?.fingerprint.join());
      if (before && before !== now) this.clear();
    });
    panel.session.on(["run", "settings"], () => {
      if (!this.loaded) return;
      const [{ cell, run }, { session }] = [this.loaded, panel];
      const settings = { ...session.settings, ...takenFrom(cell) };
      const hasMoved = differ(settings, session.settings, "training", "model");
      if (hasMoved || run !== session.run) this.setLoaded(null);
    });
    // An empty map shows the settings that a click would train.
    panel.session.on(
      "settings",
      panel.live(panel.part("grid"), () => {
        if (!this.data && this.centre !== panel.session.settings) this.layOut();
      }),
    );
  }

  clear(): void {
    this.cancel();
    this.data = null;
    this.setLoaded(null);
    this.layOut();
    this.say("");
  }

  private mountMenu(axis: keyof Axes, other: keyof Axes): void {
    const menu = this.panel.part<HTMLSelectElement>(axis);
    const names = Object.keys(LADDERS) as AxisName[];
    menu.append(...names.map((value) => element("option", { value }, axisTitle(value))));
    menu.value = this.axes[axis];
    menu.addEventListener("change", () => {
      if (menu.value === this.axes[other]) this.axes[other] = this.axes[axis];
      this.axes[axis] = menu.value as AxisName;
      this.panel.part<HTMLSelectElement>(other).value = this.axes[other];
      this.clear();
    });
  }

  private layOut(): void {
    const { across, up } = this.axes;
    this.centre = this.panel.session.settings;
    const { table, cells } = createGrid(this.axes, planCells(across, up, this.centre));
    for (const cell of cells) cell.button.addEventListener("click", () => this.load(cell));
    this.cells = cells;
    this.panel.part("grid").replaceChildren(table);
    this.showProgress();
  }

  private async train(): Promise<void> {
    const { data, status } = this.panel.session;
    if (!data || status === "loading")
      return this.say("The map needs its data to be loaded first.");
    this.clear();
    const running = new AbortController();
    this.data = data;
    this.setRunning(running);
    this.say("Training the map.");

    const maxEvaluations = evaluationsPerCell(data, this.cells[0].plan.settings.hidden);
    fillValues(this.panel.root, { evaluations: String(maxEvaluations) });
    const shares = this.cells.map(() => 0);
    const jobs = this.cells.map((cell, index) => ({
      settings: cell.plan.settings,
      maxEvaluations,
      onProgress: (progress: SideRunProgress) => {
        cell.show(progress);
        const evaluations = progress.history.at(-1)?.evaluations ?? 0;
        shares[index] = progress.outcome ? 1 : evaluations / maxEvaluations;
        this.showProgress(sum(shares));
      },
    }));
    let ending = "The map is complete.";
    try {
      const plans = this.cells.map((cell) => cell.plan);
      const workers = affordableWorkers(plans, data, navigator.hardwareConcurrency);
      await trainAside(data, jobs, workers, running.signal);
    } catch (error) {
      ending = messageOf(error);
    }
    if (!running.signal.aborted) this.end(ending);
  }

  private cancel(): void {
    if (!this.running) return;
    const hasResults = this.cells.some((cell) => cell.theta);
    this.end(hasResults ? "Cancelled. The finished cells can still be loaded." : "Cancelled.");
  }

  private end(message: string): void {
    this.running?.abort();
    this.setRunning(null);
    for (const cell of this.cells) cell.dropUnfinished();
    this.showProgress();
    this.say(message);
  }

  private async load(cell: GridCell): Promise<void> {
    if (!cell.theta) return;
    const { session } = this.panel;
    if (await session.startRun(takenFrom(cell), Float64Array.from(cell.theta)))
      this.setLoaded(cell);
  }

  private setLoaded(cell: GridCell | null): void {
    this.loaded = cell && { cell, run: this.panel.session.run };
    for (const other of this.cells)
      other.button.setAttribute("aria-current", String(other === cell));
    setText(this.panel.part("status"), cell ? `Loaded the model with ${cell.name}.` : this.message);
    this.panel.part("show-filters").hidden = !cell;
  }

  private setRunning(running: AbortController | null): void {
    this.running = running;
    setText(this.panel.part("start"), running ? "Cancel" : "Train the map");
  }

  private showProgress(cellsWorth?: number): void {
    const { length } = this.cells;
    const finished = this.cells.filter((cell) => cell.theta).length;
    this.panel.part<HTMLProgressElement>("progress").value = (cellsWorth ?? finished) / length;
    setText(this.panel.part("count"), `${finished} of ${length} runs`);
  }

  private say(message: string): void {
    this.message = message;
    setText(this.panel.part("status"), message);
    this.panel.part("show-filters").hidden = true;
  }
}

/** The settings that the main run takes over with a cell's model. */
function takenFrom(cell: GridCell): Partial<Settings> {
  const { lambda, beta, rho, hidden, decoder } = cell.plan.settings;
  return { lambda, beta, rho, hidden, decoder };
}
