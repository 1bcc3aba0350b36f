/** The list of units. Only the rows in sight exist, so it is as quick with thousands as with ten. */

import { clamp } from "../../../lib/clamp.ts";
import { formatCount, formatCountOf } from "../../../lib/format.ts";
import { tileLayout } from "../../../lib/tiles.ts";
import type { Session } from "../../run/session.ts";
import { paintBitmap } from "../../shared/canvas.ts";
import { element, setText } from "../../shared/dom.ts";
import { nounsOf } from "../data-traits.ts";
import { formatActivation } from "../figures/slots.ts";
import type { UnitsContext } from "./live-units.ts";
import {
  arrange,
  formatHowOften,
  matcher,
  ORDERS,
  type Order,
  stateOf,
  strongestOf,
} from "./table.ts";
import "./list.css";

/** Rows kept beyond each end of the window, for scrolling that runs ahead of its events. */
const SPARE_ROWS = 6;

let lists = 0;

export class UnitList {
  private readonly id = `unit-list-${++lists}`;
  private readonly search = element("input", {
    type: "text",
    role: "searchbox",
    "aria-label": "Search the units",
    autocapitalize: "none",
    autocomplete: "off",
    spellcheck: "false",
  });
  private readonly order = element(
    "select",
    { "aria-label": "Order of the units" },
    ...Object.keys(ORDERS).map((order) => element("option", {}, order)),
  );
  private readonly heading = element("span");
  /** As tall as all the rows together. */
  private readonly track = element("div", { class: "unit-track" });
  private readonly box = element(
    "div",
    { class: "unit-box", role: "listbox", tabindex: 0, "aria-label": "The units" },
    this.track,
  );
  private readonly tally = element("p", { class: "unit-tally" });
  private readonly found = element("span", { class: "visually-hidden", role: "status" });
  private readonly head: HTMLElement;

  private context: UnitsContext | null = null;
  /** The units that the search finds, in order. */
  private listed: number[] = [];
  /** By place in the list. A row stays while training rewrites it, so that no click is lost. */
  private readonly rows = new Map<number, HTMLElement>();

  constructor(
    private readonly root: HTMLElement,
    private readonly session: Session,
  ) {
    const cells = ["Unit", this.heading, "On", "Peak"].map((cell) => element("span", {}, cell));
    this.head = element("div", { class: "unit-row unit-head", "aria-hidden": "true" }, ...cells);
    const tools = element("div", { class: "unit-tools" }, this.search, this.order);
    root.classList.add("unit-list");
    root.append(tools, this.head, this.box, this.tally, this.found);

    for (const control of [this.search, this.order]) {
      control.addEventListener("input", () => {
        this.box.scrollTop = 0;
        this.arrange();
        setText(this.found, formatCountOf(this.listed.length, "unit"));
      });
    }
    this.search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      if (this.listed.length > 0) this.box.focus();
      this.pick(0);
    });
    this.box.addEventListener("scroll", () => this.drawRows());
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("click", ({ target }) => {
      const { unit } = (target as HTMLElement).dataset;
      if (unit) session.selectUnit(+unit === session.selectedUnit ? null : +unit);
    });
    new ResizeObserver(() => this.revealSelected()).observe(this.box);
    session.on("selectedUnit", () => this.revealSelected());
    session.on("data", () => {
      this.context = null;
      this.arrange();
    });
  }

  show(context: UnitsContext): void {
    const isFirst = !this.context;
    this.context = context;
    const { example, examples } = nounsOf(context.data);
    this.root.classList.toggle("with-tiles", context.arePictures);
    this.search.placeholder = example === "word" ? "Find a word or unit" : "Find unit 12, or #345";
    setText(this.heading, `Strongest ${examples}`);
    this.arrange();
    if (isFirst) this.revealSelected();
  }

  private arrange(): void {
    const { context, order, search } = this;
    this.listed = context
      ? arrange(context.table, context.nameOf, order.value as Order, search.value)
      : [];
    this.box.style.setProperty("--rows", String(this.listed.length));
    setText(this.tally, context ? describeList(context, this.listed.length) : "");
    this.drawRows(true);
  }

  private get rowHeight(): number {
    return this.track.offsetHeight / this.listed.length;
  }

  private get selectedPlace(): number {
    return this.listed.indexOf(this.session.selectedUnit ?? -1);
  }

  /** Fills the rows that have come into sight or, if `afresh`, all of them. */
  private drawRows(afresh = false): void {
    const { box, rows, listed, context, rowHeight, selectedPlace } = this;
    const first = Math.max(0, Math.floor(box.scrollTop / rowHeight) - SPARE_ROWS);
    const end = Math.ceil((box.scrollTop + box.clientHeight) / rowHeight) + SPARE_ROWS;
    const wanted = new Set<number>();
    // A list that is hidden or empty has no height.
    if (rowHeight > 0) for (let at = first; at < Math.min(end, listed.length); at++) wanted.add(at);
    // Screen readers speak of the selected row, in sight or not.
    if (selectedPlace >= 0) wanted.add(selectedPlace);

    for (const [place, row] of rows) {
      if (wanted.has(place)) continue;
      row.remove();
      rows.delete(place);
    }
    for (const place of wanted) {
      const known = rows.get(place);
      const row = known ?? this.addRow(place);
      row.setAttribute("aria-selected", String(place === selectedPlace));
      row.setAttribute("aria-setsize", String(listed.length));
      if (context && (afresh || !known)) fillRow(row, listed[place], context, this.search.value);
    }
    if (selectedPlace < 0) box.removeAttribute("aria-activedescendant");
    else box.setAttribute("aria-activedescendant", `${this.id}-${selectedPlace}`);
  }

  private addRow(place: number): HTMLElement {
    const attributes = { id: `${this.id}-${place}`, role: "option", "aria-posinset": place + 1 };
    const row = element("div", { class: "unit-row", ...attributes });
    row.style.setProperty("--place", String(place));
    const later = [...this.rows.keys()].filter((other) => other > place);
    this.track.insertBefore(row, this.rows.get(Math.min(...later)) ?? null);
    this.rows.set(place, row);
    return row;
  }

  private revealSelected(): void {
    const { box, rowHeight, selectedPlace } = this;
    if (selectedPlace >= 0 && rowHeight > 0) {
      const top = selectedPlace * rowHeight;
      box.scrollTop = clamp(box.scrollTop, top + rowHeight - box.clientHeight, top);
    }
    this.drawRows();
  }

  private pick(place: number): void {
    const unit = this.listed[clamp(place, 0, this.listed.length - 1)];
    if (unit !== undefined) this.session.selectUnit(unit);
  }

  private press(event: KeyboardEvent): void {
    const place = this.selectedPlace;
    const page = Math.max(1, Math.floor(this.box.clientHeight / this.rowHeight));
    const move = (by: number) =>
      place < 0 ? Math.ceil(this.box.scrollTop / this.rowHeight) : place + by;
    const targets: Record<string, number> = {
      ArrowDown: move(1),
      ArrowUp: move(-1),
      PageDown: move(page),
      PageUp: move(-page),
      Enter: move(0),
      " ": move(0),
      Home: 0,
      End: this.listed.length - 1,
    };
    if (event.key === "Escape") this.session.selectUnit(null);
    if (!(event.key in targets)) return;
    event.preventDefault();
    this.pick(targets[event.key]);
  }
}

function describeList({ table, data }: UnitsContext, listed: number): string {
  const { shares, dead, twins, count } = table;
  const { examples } = nounsOf(data);
  if (listed === 0) return `That is no unit’s number, and none of their strongest ${examples}.`;
  const units = formatCountOf(shares.length, "unit");
  if (listed < shares.length) return `${formatCount(listed)} of ${units} found.`;
  if (count < data.count) return `${units}, on the first ${formatCount(count)} ${examples} so far.`;
  const [deadCount, twinCount] = [dead, twins].map((flags) => flags.filter(Boolean).length);
  return `${units}: ${formatCount(deadCount)} dead, ${formatCountOf(twinCount, "twin")}.`;
}

function fillRow(row: HTMLElement, unit: number, context: UnitsContext, search: string): void {
  const { table, nameOf } = context;
  const names = strongestOf(table, unit).map(nameOf);
  const [state, matches] = [stateOf(table, unit), matcher(search)];
  const [share, peak] = [formatHowOften(table.shares[unit]), formatActivation(table.peaks[unit])];
  // What was found comes first, since the row has no room for all.
  const marks = names.filter(matches).flatMap((name) => [element("mark", {}, name), " "]);
  const shown = element(
    "span",
    { class: "unit-names" },
    context.arePictures && tileOf(unit, context),
    state !== "" && element("i", {}, `${state} `),
    ...marks,
    names.filter((name) => !matches(name)).join(", "),
  );
  // Screen readers hear each column's heading in the row.
  const cell = (heading: string, text: string) =>
    element("span", {}, element("span", { class: "visually-hidden" }, heading), text);
  const number = cell("Unit ", String(unit + 1));
  row.replaceChildren(number, shown, cell("on for ", share), cell("peak ", peak));
  row.dataset.unit = String(unit);
}

/** Cut from the first screen's mosaic. */
function tileOf(unit: number, { filters, model, data: { tile } }: UnitsContext): HTMLElement {
  const { width, height } = tile;
  const { columns } = tileLayout(model.hidden, tile);
  const corner = Math.floor(unit / columns) * height * filters.width + (unit % columns) * width;
  const rgba = new Uint8ClampedArray(4 * width * height);
  for (let y = 0; y < height; y++) {
    const start = 4 * (corner + y * filters.width);
    rgba.set(filters.rgba.subarray(start, start + 4 * width), 4 * y * width);
  }
  const canvas = element("canvas", { class: "pixels", "aria-hidden": "true" });
  paintBitmap(canvas, { width, height, rgba });
  return canvas;
}
