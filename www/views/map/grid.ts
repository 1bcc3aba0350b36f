/** The map's table: a button for each run, which shows its filters as they form. */

import { range } from "d3-array";
import { settingNamed } from "../../../lib/settings.ts";
import type { Settings } from "../../../lib/types.ts";
import { paintBitmap } from "../../shared/canvas.ts";
import { element } from "../../shared/dom.ts";
import type { SideRunProgress } from "../side-runs/side-run.ts";
import { type AxisName, type PlannedCell, SIDE } from "./plan.ts";

export interface Axes {
  across: AxisName;
  up: AxisName;
}

const UNTRAINED = "–";

export class GridCell {
  private readonly canvas = element("canvas", { width: 1, height: 1, "aria-hidden": "true" });
  private readonly caption = element("span", {}, UNTRAINED);
  private readonly cost = element("small");
  readonly button = element("button", { type: "button", disabled: true });
  /** The trained weights, once there are any. */
  theta: Float32Array | null = null;

  constructor(
    readonly plan: PlannedCell,
    /** Such as "λ = 0.0001, ρ = 0.01". */
    readonly name: string,
  ) {
    const label = element("span", { class: "visually-hidden" }, `${name}: `);
    this.button.append(this.canvas, label, this.caption, " ", this.cost);
  }

  show({ mosaic, history, outcome }: SideRunProgress): void {
    paintBitmap(this.canvas, mosaic.raster);
    const last = history.at(-1);
    this.cost.textContent = last ? `${last.estimate ? "≈" : ""}${last.total.toFixed(3)}` : "";
    this.caption.textContent = outcome?.appearance ?? "training";
    if (!outcome) return;
    this.button.dataset.appearance = outcome.appearance;
    this.button.disabled = false;
    this.theta = outcome.theta;
  }

  /** A run that was cut short has no result, so it leaves nothing behind. */
  dropUnfinished(): void {
    if (this.theta) return;
    Object.assign(this.canvas, { width: 1, height: 1 });
    this.caption.textContent = UNTRAINED;
    this.cost.textContent = "";
  }
}

export function axisTitle(name: AxisName): string {
  const { symbol, label } = settingNamed(name);
  return `${symbol} ${label}`;
}

export function createGrid({ across, up }: Axes, plans: readonly PlannedCell[]) {
  const nameOf = (settings: Settings) =>
    [across, up].map((name) => `${settingNamed(name).symbol} = ${settings[name]}`).join(", ");
  const cells = plans.map((plan) => new GridCell(plan, nameOf(plan.settings)));
  const rows = range(SIDE).map((row) =>
    cells
      .filter(({ plan }) => plan.row === row)
      .sort((first, second) => first.plan.column - second.plan.column),
  );
  const heading = (scope: string, { plan }: GridCell, name: AxisName) =>
    element("th", { scope }, String(plan.settings[name]));

  const head = element(
    "tr",
    {},
    element("td"),
    ...rows[0].map((cell) => heading("col", cell, across)),
  );
  const body = rows.map((row) =>
    element(
      "tr",
      {},
      heading("row", row[0], up),
      ...row.map((cell) => element("td", {}, cell.button)),
    ),
  );
  const table = element(
    "table",
    { class: "map" },
    element("caption", {}, `Columns: ${axisTitle(across)}. Rows: ${axisTitle(up)}.`),
    element("thead", {}, head),
    element("tbody", {}, ...body),
  );
  return { table, cells };
}
