/** From the user's files to a run. Nothing changes until they have been read and prepared. */

import { proxy } from "comlink";
import type { Checked } from "../../lib/files/read.ts";
import type { BareTheta, Choices } from "../../lib/files/types.ts";
import { messageOf } from "../../lib/format.ts";
import { hasOwnFiles } from "../../lib/saved-run.ts";
import { presetFitting, presetSettings } from "../../lib/settings.ts";
import type { SavedRun } from "../../lib/types.ts";
import type { Session } from "../run/session.ts";
import { byId } from "../shared/dom.ts";
import { type Action, dismiss, notify, offer, warn } from "../shared/notices.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";
import { askForShape } from "./shape-dialog.ts";
import { alternativeTo, settingsToStart } from "./suited-settings.ts";
import { type FilesWorker, withFilesWorker } from "./with-worker.ts";

/** Shows the checker's answer. `openAnyway` opens the same files as data or a model. */
export type ShowCheck = (checked: Checked, openAnyway: () => void) => void;

/** The files of one gesture, while a worker reads them. */
interface Job {
  files: File[];
  choices: Choices;
  worker: FilesWorker;
  say(text: string): void;
}

const REVIEW = { label: "Review", act: () => byId("data-card").focus() };

export class Intake {
  #reading = new AbortController();
  /** A model that has not met its own data yet. It waits until the user has moved on. */
  #waiting: { saved: SavedRun; movedOn(): boolean } | null = null;

  constructor(
    private readonly session: Session,
    private readonly showCheck: ShowCheck,
  ) {}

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

  /** Later files overtake these. With `check`, a learner's workspace goes to the checker. */
  async read(files: File[], choices: Choices, check = false): Promise<void> {
    this.#reading.abort();
    const reading = new AbortController();
    this.#reading = reading;
    const cancel = { label: "Cancel", act: () => reading.abort() };
    const say = (text: string) => !reading.signal.aborted && offer("files", text, cancel);
    say(`Reading ${files[0].name}…`);
    const act = await withFilesWorker(
      (worker) => this.#decide({ files, choices, worker, say }, check),
      reading.signal,
    ).catch((error) => () => warn("files", messageOf(error)));
    if (reading.signal.aborted) return;
    reading.abort();
    dismiss("files");
    await act();
  }

  /** Does all that needs the worker, and gives what is then to be done. */
  async #decide(job: Job, check: boolean): Promise<() => unknown> {
    const { files, choices, worker, say } = job;
    if (this.#waiting?.movedOn()) this.#waiting = null;
    const waiting = this.#waiting?.saved;
    const options = { choices, check, patch: this.session.settings.patch, run: waiting };
    const reading = await worker.read(files, options, proxy(say));
    if ("checked" in reading) {
      return () => this.showCheck(reading.checked, () => void this.read(files, choices));
    }
    const { source, run, theta, notes } = reading;
    if (source) source.reading.files = files;

    const saved = run ?? (theta ? await this.#runFrom(theta, worker) : waiting);
    const sources = saved && (source ? [source] : await this.#sourcesFor(saved, job));
    const chosen = saved && sources?.[await worker.chooseSource(saved, sources)];
    if (saved && chosen) {
      const news = summarise(notes);
      return () => this.#openModel(saved, chosen, source !== null, news, job, theta);
    }
    if (saved && saved !== waiting) return () => this.#wait(saved);
    return () => source && !theta && this.#openData(source);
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
    const wereOtherwise = hasOwnFiles(run, now) && JSON.stringify(now) !== JSON.stringify(then);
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

  #wait(saved: SavedRun): void {
    const { run } = this.session;
    this.#waiting = { saved, movedOn: () => this.session.run !== run };
    const need = `This model takes examples of ${saved.model.visible} values, and no data here has that size.`;
    warn("files", `${need} Open the data it was trained on, and it will follow.`);
  }

  async #openData(source: UserSource): Promise<void> {
    const settings = settingsToStart(source, this.session.settings);
    if (!(await this.session.open({ source, settings }))) return;
    const { description, notes } = source.reading;
    const text = [description, ...summarise(notes)].join(" ");
    notify("files", text, REVIEW, this.otherSettings(source));
  }

  /** `isGiven` says that the data came with the model or for it, and so is all that is to come. */
  async #openModel(
    saved: SavedRun,
    source: SourceHandle,
    isGiven: boolean,
    notes: string[],
    job: Job,
    theta: BareTheta | null,
  ): Promise<void> {
    const { session } = this;
    const changes = source.origin === "preset" ? { preset: source.preset } : {};
    const request = { source, saved, changes, paused: true, origin: { opened: true } };
    if (!(await session.open(request))) return;

    const { run, checkpoint } = session;
    const isOwnData = run?.setup.isOwnData;
    const movedOn = () => session.run !== run || session.checkpoint !== checkpoint;
    this.#waiting = isOwnData || isGiven ? null : { saved, movedOn };

    const name = source.origin === "user" ? source.name : "the bundled data";
    const advice = isGiven ? "" : " To go on with its own data, open that now.";
    const outcome = isOwnData
      ? `The run is restored at iteration ${checkpoint?.point.iteration}.`
      : `Its cost is shown on ${name}${isOwnData === false ? ", which it was not trained on" : ""}.${advice}`;
    const { visible, hidden } = saved.model;
    const opened = `Opened a model with ${visible} inputs and ${hidden} hidden units.`;
    offer(
      "files",
      [opened, outcome, ...notes].join(" "),
      theta ? this.#otherLayout(theta, job) : undefined,
    );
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

function summarise(notes: string[]): string[] {
  return notes.length > 2 ? [`The Data card has ${notes.length} notes on the files.`] : notes;
}
