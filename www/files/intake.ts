/** From the user's files to a run. Nothing changes until they have been read and prepared. */

import { proxy } from "comlink";
import type { BareTheta, Choices } from "../../lib/files/types.ts";
import { messageOf } from "../../lib/format.ts";
import { sameError } from "../../lib/reuse-preparation.ts";
import { presetSettings } from "../../lib/settings.ts";
import type { SavedRun } from "../../lib/types.ts";
import type { LiveSession } from "../run/live-session.ts";
import type { FileClaim } from "../session.ts";
import { byId } from "../shared/dom.ts";
import { type Action, dismiss, notify, offer, warn } from "../shared/notices.ts";
import type { UserSource } from "../shared/source-handle.ts";
import { planForModel, settingsFor, visibleOf } from "./model-plan.ts";
import { askForShape } from "./shape-dialog.ts";
import { startFilesWorker } from "./start-worker.ts";
import { alternativeTo, settingsToStart } from "./suited-settings.ts";

type Reader = ReturnType<typeof startFilesWorker>;

/** A model from a file. A bare θ says nothing of how its examples were prepared, unless with a ZCA. */
interface OpenedModel {
  saved: SavedRun;
  prepared: boolean;
}

const REVIEW = { label: "Review", act: () => byId("data-card").focus() };

export class Intake {
  private readonly session: LiveSession;
  private reader: Reader | null = null;
  /** A model that has not met its own data yet. It waits until the user has moved on. */
  private waiting: (OpenedModel & { movedOn(): boolean }) | null = null;

  constructor(session: LiveSession) {
    this.session = session;
  }

  receive(files: File[]): Promise<void> {
    return this.read(files, {}, this.session.fileClaims);
  }

  /** The offer to train on the same data with another experiment's settings, if any suit it. */
  otherSettings(source: UserSource): Action | undefined {
    const other = alternativeTo(this.session.settings.preset, source);
    if (!other) return undefined;
    const act = () => {
      dismiss("files");
      void this.session.open({ source, settings: presetSettings(other.preset) });
    };
    return { label: other.label, act };
  }

  /** Later files overtake these. */
  async read(files: File[], choices: Choices, claims: FileClaim[] = []): Promise<void> {
    this.reader?.stop();
    const reader = startFilesWorker();
    this.reader = reader;
    const cancel = { label: "Cancel", act: () => reader === this.reader && this.release() };
    const progress = (done: number, total: number, name: string) => {
      const place = total > 1 ? ` (${done + 1} of ${total})` : "";
      if (reader === this.reader) offer("files", `Reading ${name}${place}…`, cancel);
    };
    try {
      progress(0, files.length, files[0].name);
      for (const claim of claims) {
        if (!(await claim(files, () => void this.read(files, choices)))) continue;
        if (reader === this.reader) this.release();
        return;
      }
      const model = this.waitingModel();
      const { patch } = this.session.settings;
      const options = { choices, patch, visible: model?.saved.model.visible };
      const { source, run, theta, notes } = await reader.call.read(files, options, proxy(progress));
      const opened = run ? { saved: run, prepared: true } : await this.fromTheta(reader, theta);
      if (reader !== this.reader) return;
      this.release();
      // The copies that came back from the worker would not be recognised as the same files.
      if (source) source.reading.files = files;
      const relayout = this.otherLayout(theta, files, choices);
      if (opened) await this.openModel(opened, source, notes, relayout);
      else if (source && !theta) await this.openData(source, model);
    } catch (error) {
      if (reader !== this.reader) return;
      this.release();
      warn("files", messageOf(error));
    }
  }

  private release(): void {
    this.reader?.stop();
    this.reader = null;
    dismiss("files");
  }

  private waitingModel(): OpenedModel | null {
    if (this.waiting?.movedOn()) this.waiting = null;
    return this.waiting;
  }

  private async fromTheta(reader: Reader, theta: BareTheta | null): Promise<OpenedModel | null> {
    if (!theta) return null;
    const { data } = this.session;
    const fitting = theta.shapes.find(({ visible }) => visible === data?.visible);
    const shape = theta.shape ?? fitting ?? (await askForShape(theta.shapes));
    if (!shape) return null;
    const saved = await reader.call.runFromTheta(theta, shape, settingsFor(shape, this.session));
    return { saved, prepared: theta.zca !== null };
  }

  /** How the matrices in a bare θ were unrolled is a guess, which the user can overrule. */
  private otherLayout(
    theta: BareTheta | null,
    files: File[],
    choices: Choices,
  ): Action | undefined {
    if (!theta) return undefined;
    const layout = theta.layout === "rows" ? "columns" : "rows";
    const act = () => void this.read(files, { ...choices, layout });
    return { label: `Read θ by ${layout}`, act };
  }

  private async openData(source: UserSource, model: OpenedModel | null): Promise<void> {
    if (model && visibleOf(source, model.saved.settings) === model.saved.model.visible) {
      await this.openModel(model, source, source.reading.notes);
      return;
    }
    const settings = settingsToStart(source, this.session.settings);
    if (!(await this.session.open({ source, settings }))) return;
    const { description, notes } = source.reading;
    const text = [description, ...summarise(notes)].join(" ");
    notify("files", text, REVIEW, this.otherSettings(source));
  }

  /** `given` came with the model or for it, and so is used whatever cost it gives. */
  private async openModel(
    model: OpenedModel,
    given: UserSource | null,
    notes: string[],
    action?: Action,
  ) {
    const { session } = this;
    const { saved, prepared } = model;
    const { visible, hidden } = saved.model;
    const loaded = session.data?.source.origin === "user" ? session.data.source : null;
    const plan = planForModel(saved, given ?? loaded);
    if (!plan || (given && plan.source !== given)) {
      const { run } = session;
      this.waiting = { ...model, movedOn: () => session.run !== run };
      const need = `This model takes examples of ${visible} values, and no data here has that size.`;
      return warn("files", `${need} Open the data it was trained on, and it will follow.`);
    }
    if (given) plan.otherSource = undefined;
    if (!prepared) plan.preparation = undefined;
    if (!(await session.open(plan)) || !session.run) return;

    const last = saved.history.at(-1);
    const restored = last !== undefined && sameError(session.run.frame.moment.point, last);
    const { source } = session.run.setup.data;
    const name = source.origin === "user" ? source.name : "the bundled data";
    const advice = given ? "" : " To go on with its own data, open that now.";
    const outcome = restored
      ? `The run is restored at iteration ${last.iteration}.`
      : `Its cost is shown on ${name}${last ? ", which it was not trained on" : ""}.${advice}`;
    const { run, moment } = session;
    const movedOn = () => session.run !== run || session.moment !== moment;
    this.waiting = restored || given ? null : { ...model, movedOn };
    const opened = `Opened a model with ${visible} inputs and ${hidden} hidden units.`;
    offer("files", [opened, outcome, ...summarise(notes)].join(" "), action);
  }
}

function summarise(notes: string[]): string[] {
  return notes.length > 2 ? [`The Data card has ${notes.length} notes on the files.`] : notes;
}
