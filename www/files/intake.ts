/** From the user's files to a run. Nothing changes until they have been read and prepared. */

import { proxy } from "comlink";
import type { Checked } from "../../lib/check.ts";
import { descriptionFor } from "../../lib/files/description.ts";
import type { BareTheta, Choices } from "../../lib/files/types.ts";
import { messageOf } from "../../lib/format.ts";
import { hasOwnFiles, REORDERED } from "../../lib/saved-run.ts";
import { presetFitting, presetSettings } from "../../lib/settings.ts";
import type { SavedRun } from "../../lib/types.ts";
import { USUAL, type Usual } from "../run/messages.ts";
import type { Run } from "../run/run.ts";
import type { Session } from "../run/session.ts";
import { byId } from "../shared/dom.ts";
import { type Action, dismiss, notify, offer, warn } from "../shared/notices.ts";
import { randomId } from "../shared/random-id.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";
import type { Waiting } from "../storage/database.ts";
import { askForShape } from "./shape-dialog.ts";
import { alternativeTo, settingsToStart } from "./suited-settings.ts";
import { isBare, type WaitingModel } from "./waiting-model.ts";
import { type FilesWorker, withFilesWorker } from "./with-worker.ts";

/** Replaces the checker's answers. `openAnyway` opens the same files as data or a model. */
export type ShowCheck = (checked: Checked[], openAnyway?: () => void) => void;

/** The files of one gesture, while a worker reads them. */
interface Job {
  files: File[];
  choices: Choices;
  worker: FilesWorker;
  say(text: string): void;
}

const MOST_NOTES = 2;

type Act = () => unknown;

const REVIEW = { label: "Review", act: () => byId("data-card").focus() };

export class Intake {
  #reading = new AbortController();

  constructor(
    private readonly session: Session,
    private readonly waiting: WaitingModel,
    private readonly showCheck: ShowCheck,
  ) {}

  /** The offer to train on the same data with another experiment's settings, if any suit it. */
  otherSettings(source: UserSource): Action | undefined {
    const other = alternativeTo(this.session.settings.preset, source);
    if (!other) return undefined;
    const act = () => {
      dismiss("files");
      void this.session.open({ source, settings: presetSettings(other.preset), usual: USUAL });
    };
    return { label: other.label, act };
  }

  /** With `check`, a learner's workspace goes to the checker. */
  read(files: File[], choices: Choices, check = false): Promise<void> {
    if (check) this.showCheck([]);
    return this.#work(files, choices, (job) => this.#decide(job, check));
  }

  /** Changes one decision about the data in use. A model among its files is not opened again. */
  async revise(source: UserSource, name: keyof Choices, value: string): Promise<void> {
    const { session } = this;
    const { files } = source.reading;
    const choices = withChoice(source.reading.choices, name, value);
    if (name === "order" && source.packed.kind === "examples") {
      return this.#work(files, choices, async ({ worker }) => {
        const transposed = await worker.transpose(source, choices);
        return () => session.data?.source === source && session.transpose(transposed);
      });
    }
    if (files.length > 0) return this.#work(files, choices, (job) => this.#readAgain(job));
    warn("files", "The files were too large to store. Open them again to change this.");
  }

  /** `plan` does all that needs the worker, and gives what is then to be done. Later work overtakes it. */
  async #work(files: File[], choices: Choices, plan: (job: Job) => Promise<Act>): Promise<void> {
    this.#reading.abort();
    const reading = new AbortController();
    this.#reading = reading;
    const cancel = { label: "Cancel", act: () => reading.abort() };
    const say = (text: string) => {
      if (!reading.signal.aborted) offer("files", text, cancel);
    };
    say(`Reading ${files[0]?.name ?? "the data"}…`);
    await this.waiting.loaded;
    const act = await withFilesWorker(
      (worker) => plan({ files, choices, worker, say }),
      reading.signal,
    ).catch((error) => () => warn("files", messageOf(error)));
    if (reading.signal.aborted) return;
    reading.abort();
    dismiss("files");
    await act();
  }

  async #readFiles({ files, choices, worker, say }: Job, run?: SavedRun, check = false) {
    const options = { choices, check, patch: this.session.settings.patch, run };
    const reading = await worker.read(files, options, proxy(say));
    if ("source" in reading && reading.source) reading.source.reading.files = files;
    return reading;
  }

  async #decide(job: Job, check: boolean): Promise<Act> {
    const { files, choices, worker } = job;
    const reading = await this.#readFiles(job, this.waiting.model?.saved, check);
    if ("checked" in reading) {
      return () => this.showCheck(reading.checked, () => void this.read(files, choices));
    }
    const { source, run, theta, modelFile, notes } = reading;
    if (!modelFile) return source ? this.#placeData(source, job) : () => {};

    const saved = run ?? (theta && (await this.#runFrom(theta, worker)));
    if (!saved) return () => {};
    const model = { id: randomId(), name: modelFile, saved, wasShown: false };
    const sources = source ? [source] : await this.#sourcesFor(saved, job);
    const chosen = sources[await worker.chooseSource(saved, sources)];
    const action = theta ? this.#otherLayout(theta, job) : undefined;
    return () => {
      this.waiting.set(model);
      return chosen ? this.#openModel(model, chosen, notes, action) : tellOfWait(saved, notes);
    };
  }

  /** Data goes to the model that waits for it, and otherwise starts a run. */
  async #placeData(source: UserSource, job: Job): Promise<Act> {
    const { worker } = job;
    const { model, takesAnyData } = this.waiting;
    if (!model) return () => this.#openData(source);
    const isForModel =
      (await worker.chooseSource(model.saved, [source])) === 0 &&
      (takesAnyData || (await worker.isOwnData(model.saved, source).catch(() => false)));
    if (!isForModel) {
      // The model has had its say in how the files were read.
      const plain = await this.#readFiles(job);
      return () => this.#openData(("source" in plain && plain.source) || source);
    }
    const afresh = { label: "Start afresh on it", act: () => void this.#openData(source) };
    return () => this.#openModel(model, source, source.reading.notes, afresh);
  }

  /** A run from a model file goes on from where it is now, if the new reading fits it. */
  async #readAgain(job: Job): Promise<Act> {
    const { session } = this;
    const { run } = session;
    const saved = run?.origin.opened ? run.saved() : undefined;
    const reading = await this.#readFiles(job, saved ?? this.waiting.model?.saved);
    if ("checked" in reading) return () => {};
    const { source, notes } = reading;
    // Beside a model, data that cannot be read is only passed over.
    if (!source) throw new Error(notes.join(" "));
    const fits = saved && (await job.worker.chooseSource(saved, [source])) === 0;
    if (!run || !fits) return this.#placeData(source, job);
    return async () => {
      const origin = { opened: true, waiting: run.origin.waiting, seconds: run.seconds };
      const request = { source, saved: run.saved(), paused: !session.playing, origin };
      if (await session.open(request)) this.#closeWithRun(notify("files", this.#outcome()));
    };
  }

  /** A bare θ has no settings: it gets those in use if the data fits, else those of a preset that does. */
  async #runFrom(theta: BareTheta, worker: FilesWorker): Promise<SavedRun | undefined> {
    const { data, settings } = this.session;
    const fitting = theta.shapes.find(({ visible }) => visible === data?.visible);
    const shape = theta.shape ?? fitting ?? (await askForShape(theta.shapes));
    if (!shape) return undefined;
    const fits = shape.visible === data?.visible;
    return worker.runFromTheta(
      theta,
      shape,
      fits ? settings : presetSettings(presetFitting(shape.visible)),
    );
  }

  /** The user's data, then the bundled. Files that are the model's own if read otherwise are read so. */
  async #sourcesFor(run: SavedRun, { worker, say }: Job): Promise<SourceHandle[]> {
    const presets = [run.settings.preset, "natural"] as const;
    const bundled = presets.map((preset) => ({ origin: "preset", preset }) as const);
    const loaded = this.session.data?.source;
    if (loaded?.origin !== "user") return bundled;

    const { packed, reading } = loaded;
    const [{ files }, now, then] = [reading, packed.provenance, run.provenance];
    // Format 1 has no record of its files, and read them by other rules.
    const wereOtherwise = then
      ? hasOwnFiles(run, now) && JSON.stringify(now) !== JSON.stringify(then)
      : !run.fingerprint && !isBare(run);
    const fitsTurned =
      packed.kind === "examples" &&
      packed.count === run.model.visible &&
      packed.visible !== packed.count;
    if (files.length === 0 || !(wereOtherwise || fitsTurned)) return [loaded, ...bundled];
    const again = await worker.read(files, { run }, proxy(say));
    const source = "source" in again && again.source;
    const isOwn = source && (await worker.isOwnData(run, source).catch(() => false));
    if (!isOwn) return [loaded, ...bundled];
    source.reading.files = files;
    return [source];
  }

  async #openData(source: UserSource): Promise<void> {
    const { session } = this;
    const settings = settingsToStart(source, session.settings);
    const isKept = settings === session.settings;
    const usual = USUAL.filter((name) => !(isKept && isChosen(name, session)));
    if (!(await session.open({ source, settings, usual }))) return;
    const { description, notes } = source.reading;
    const text = [descriptionFor({ settings }, description), ...summarise(notes)].join(" ");
    this.#closeWithRun(notify("files", text, REVIEW, this.otherSettings(source)));
  }

  async #openModel({ id, saved }: Waiting, source: SourceHandle, notes: string[], action?: Action) {
    const { session } = this;
    const origin = { opened: true, waiting: id };
    if (!(await session.open({ source, saved, paused: true, origin }))) return;
    const { visible, hidden } = saved.model;
    const opened = `Opened a model with ${visible} inputs and ${hidden} hidden units.`;
    const isInCard = source.origin === "user" && source.reading.notes === notes;
    const told = isInCard ? summarise(notes) : notes.slice(0, MOST_NOTES);
    const close = offer("files", [opened, this.#outcome(), ...told].join(" "), action);
    this.#closeWithRun(close);
    void session.until("status", () => session.status === "training").then(close);
    const { waiting } = this;
    if (waiting.model) void waiting.until("change", () => !waiting.model).then(close);
  }

  /** What is said of one run is not true of the next. */
  #closeWithRun(close: () => void): void {
    void this.session.until("run", () => true).then(close);
  }

  #outcome(): string {
    const { run } = this.session;
    return run ? outcomeOf(run, this.waiting.model !== null) : "";
  }

  /** How the matrices in a bare θ were unrolled is a guess, which the user can overrule. */
  #otherLayout(theta: BareTheta, { files, choices }: Job): Action {
    const layout = theta.layout === "rows" ? "columns" : "rows";
    return {
      label: `Read θ by ${layout}`,
      act: () => void this.read(files, { ...choices, layout }),
    };
  }
}

/** Whether the user has set it, so that it holds for other data too. */
function isChosen(name: keyof Usual, { settings, run }: Session): boolean {
  const isPresets = settings[name] === presetSettings(settings.preset)[name];
  // The preset's optimiser stays in use while the network grows, without having been chosen.
  if (!run || (name === "optimizer" && isPresets)) return !isPresets;
  // A model's setting, or the first release's limit, was not chosen here.
  const isInherited = run.origin.opened || run.setup.data.preparation.leading;
  return !isInherited && settings[name] !== run.setup.usual[name];
}

/** Choices about an array's layout do not carry over to another array, or another kind of content. */
function withChoice(choices: Choices, name: keyof Choices, value: string): Choices {
  if (name === "variable") return { variable: value };
  return { ...(name === "content" ? { variable: choices.variable } : choices), [name]: value };
}

/** How a model has met the data in use. */
function outcomeOf(run: Run, isWaiting: boolean): string {
  const { isOwnData, isReordered, data } = run.setup;
  if (isOwnData) return `The run is restored at iteration ${run.latest.point.iteration}.`;
  const name = data.source.origin === "user" ? data.source.name : "the bundled data";
  const shown = `Its cost is shown on ${name}${isOwnData === false ? ", which it was not trained on" : ""}.`;
  const mayHaveOwn = isWaiting && (isOwnData === false || data.source.origin !== "user");
  const advice = mayHaveOwn && "To go on with its own data, open that now.";
  return [shown, isReordered && REORDERED, advice].filter(Boolean).join(" ");
}

function tellOfWait({ model }: SavedRun, notes: string[]): void {
  const need = `This model takes examples of ${model.visible} values, and no data here has that size.`;
  const next = "Open the data it was trained on, and it will follow.";
  warn("files", [need, next, ...notes.slice(0, MOST_NOTES)].join(" "));
}

function summarise(notes: string[]): string[] {
  return notes.length > MOST_NOTES
    ? [`The Data card has ${notes.length} notes on the files.`]
    : notes;
}
