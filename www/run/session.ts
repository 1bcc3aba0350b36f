/** The page's controller: which run is current, and what it is doing. It knows nothing of the DOM. */

import { proxy } from "comlink";
import { applicable, changesBetween, differ, presetSettings } from "../../lib/settings.ts";
import type { Checkpoint, HistoryPoint, PresetName, Settings } from "../../lib/types.ts";
import { WorkerLost } from "../../lib/worker/client.ts";
import { Emitter } from "../shared/emitter.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";
import { MeasuresLoop } from "./measures-loop.ts";
import type { DrawnCheckpoint, Opened, ShownMeasures } from "./messages.ts";
import type { Pace } from "./pacer.ts";
import { Run, type RunRequest, type Setup, transposedData } from "./run.ts";
import type { Opening, Problem, SettledState, State, Status } from "./states.ts";
import { type Environment, type Trainer, TrainingLoop } from "./training-loop.ts";

/** A worker that dies again within this many milliseconds is not replaced unasked. */
const RECOVERY_INTERVAL = 10_000;

/** Each is named after the property that changed. `checkpoint` comes at most once a frame. */
type SessionEvent =
  | ("settings" | "pace" | "playing" | "status" | "whitened" | "problem")
  | ("run" | "data" | "checkpoint" | "measures" | "selectedUnit");

/**
 * What returns a promise here never rejects. It gives false if the run was refused, which becomes
 * the `problem`, or if a later request overtook it.
 */
export class Session extends Emitter<SessionEvent> {
  playing = true;
  status: Status = "loading";
  problem: Problem | null = null;
  /** As last announced to listeners, which may be a frame behind the loop. */
  run: Run | null = null;
  /** What the filters show: the newest point, or an earlier one during replay. It fits `data`. */
  checkpoint: DrawnCheckpoint | null = null;
  /** The unit picked on the filters, counted from 0. */
  selectedUnit: number | null = null;

  #state: State = { name: "empty" };
  /** Those of the newest point, or of the run that is opening. */
  #settings: Settings;
  #loop: TrainingLoop | null = null;
  #measuring: MeasuresLoop | null = null;
  /** That of `run`, as last announced. */
  #setup: Setup | null = null;
  #lastRequest = new AbortController();
  #lastRecovery = Number.NEGATIVE_INFINITY;
  #drawing: Promise<void> | null = null;
  #announcement: Promise<void> | null = null;

  constructor(
    private readonly environment: Environment,
    settings: Settings,
    public pace: Pace,
  ) {
    super();
    this.#settings = settings;
  }

  /** What the controls show. While a run opens, they are ahead of `data` and `checkpoint`. */
  get settings(): Settings {
    return this.#state.name === "replaying" ? this.#state.settings : this.#settings;
  }

  get state(): State["name"] {
    return this.#state.name;
  }

  /** What share of its ZCA is done, while the run that opens has one under way. */
  get whitened(): number | null {
    return (this.#state.name === "opening" ? this.#state.whitened : null) ?? null;
  }

  get data() {
    return this.#setup?.data ?? null;
  }

  /** Those of `checkpoint`. They are exact soon after it comes to rest, and at convergence. */
  get measures(): ShownMeasures | null {
    return this.#measuring?.measures ?? null;
  }

  get history(): readonly HistoryPoint[] {
    return this.run?.timeline.points ?? [];
  }

  /** The earlier point that was asked for, or null while the newest is shown. */
  get replayed(): HistoryPoint | null {
    const state = this.#settled;
    return state.name === "replaying" ? state.point : null;
  }

  /** For a request that takes a while to make. The signal aborts once a later one is made. */
  beginRequest(): AbortSignal {
    this.#lastRequest.abort();
    this.#lastRequest = new AbortController();
    return this.#lastRequest.signal;
  }

  /** Replaces the current run once the new one has its first point. */
  open(request: RunRequest): Promise<boolean> {
    this.beginRequest();
    this.#report(null);
    return this.#open(request);
  }

  /** The sliders and the optimiser act on the running model. Any other change starts a new run. */
  async change(asked: Partial<Settings>): Promise<boolean> {
    const changes = applicable(asked, { ...this.settings, ...asked });
    const settings = { ...this.settings, ...changes };
    if (differ(settings, this.settings, "model", "data")) return this.startRun(changes);
    if (!differ(settings, this.settings, "training")) return true;
    this.#leaveReplayHere(settings);
    this.#setSettings(settings);
    return this.#state.name !== "failed" || this.#recover();
  }

  /** The experiment's settings for the same model and data. The seed is part of which data that is. */
  restoreDefaults(): Promise<boolean> {
    const { preset, seed, sparsity } = this.settings;
    const defaults = presetSettings(preset);
    const isSame = this.run?.settings.preset === preset;
    return this.change({ ...defaults, ...(isSame && this.run?.setup.usual), seed, sparsity });
  }

  /** Takes `source`, the present one in the other pixel order. The run goes on, drawn the other way. */
  async transpose(source: UserSource): Promise<void> {
    const loop = this.#loop as TrainingLoop;
    const { run, trainer } = loop;
    const data = transposedData(run.setup.data, source);
    try {
      const samples = await trainer.call.setTile(data.tile);
      loop.run.setup = { ...loop.run.setup, data, samples };
      const { latest } = loop.run;
      const drawn = await trainer.call.draw(latest);
      if (loop.run.latest === latest) loop.run.latest = drawn;
      await this.#drawReplay();
      this.#announce();
    } catch (error) {
      this.#fail(loop, error);
    }
  }

  /** A new run on the same source: from `theta` if given, else from the seed's random start. */
  startRun(changes: Partial<Settings>, theta?: Float64Array, paused = false): Promise<boolean> {
    const settings = { ...this.settings, ...changes };
    const inUse = this.#state.name === "opening" ? this.#state.request : this.#loop?.run.setup.data;
    const keeps = inUse && settings.preset === this.settings.preset;
    return this.#start(keeps ? inUse.source : bundled(settings), settings, theta, paused);
  }

  /** A new run on a preset's own data, with its settings except for `changes`. */
  startPreset(preset: PresetName, changes: Partial<Settings> = {}): Promise<boolean> {
    const settings = { ...presetSettings(preset), ...changes };
    return this.#start(bundled(settings), settings);
  }

  /** Starts a link's run or, should that be refused with nothing else to show, its preset's. */
  async startLink(settings: Settings): Promise<void> {
    await this.startPreset(settings.preset, settings);
    const defaults = presetSettings(settings.preset);
    if (this.state === "failed" && !this.run && differ(settings, defaults, "model", "data")) {
      await this.#open({ source: bundled(defaults), settings: defaults });
    }
  }

  /** Back to the random start. A paused run stays paused, so that it can be followed step by step. */
  restart(): Promise<boolean> {
    return this.startRun({}, undefined, !this.playing);
  }

  cancelOpening(): void {
    if (this.#state.name === "opening" && this.#loop) this.#abandon(this.#state);
  }

  play(): void {
    this.playing = true;
    this.#leaveReplayHere();
    if (this.#state.name === "failed") void this.#recover();
    else this.#update();
  }

  /** Takes a run that has settled on to its minimum. */
  goOn(): void {
    this.#loop?.goOn();
    this.play();
  }

  /** A checkpoint of `run` with its exact cost, unless no worker is left to find that. */
  async exact(checkpoint: Checkpoint): Promise<Checkpoint> {
    const { model, units, point } = checkpoint;
    const trainer = point.estimate && this.#loop?.trainer.alive ? this.#loop.trainer : null;
    return (await trainer?.call.exact({ model, units, point })) ?? checkpoint;
  }

  pause(): void {
    this.playing = false;
    this.#update();
  }

  step(): void {
    this.playing = false;
    this.#leaveReplayHere();
    this.#loop?.step();
    this.#update();
  }

  setPace(pace: Pace): void {
    this.pace = pace;
    this.#update();
    this.emit("pace");
  }

  /** Shows one of the timeline's `replayable` points, or with null returns to the newest. */
  replayAt(point: HistoryPoint | null): void {
    const state = this.#state;
    if (point === this.replayed || (state.name !== "live" && state.name !== "replaying")) return;
    const shown = this.settings;
    const replay = point && { point, settings: (this.#loop as TrainingLoop).run.settingsAt(point) };
    if (replay && state.name === "replaying") Object.assign(state, replay);
    else this.#state = replay ? { name: "replaying", ...replay, drawn: null } : { name: "live" };
    if (!point) this.#announce();
    this.#drawing ??= this.#drawReplay().finally(() => {
      this.#drawing = null;
    });
    this.#update();
    if (differ(shown, this.settings, "training")) this.emit("settings");
  }

  selectUnit(unit: number | null): void {
    this.selectedUnit = unit;
    this.emit("selectedUnit");
  }

  get #settled(): SettledState {
    return this.#state.name === "opening" ? this.#state.before.state : this.#state;
  }

  /** Keeps the worker and its examples where they still serve, which makes a restart instant. */
  async #start(source: SourceHandle, settings: Settings, theta?: Float64Array, paused = false) {
    const loop = this.#loop;
    if (!loop?.trainer.alive || !loop.run.canRestartWith(source, settings, theta)) {
      return this.open({ source, settings, theta, paused });
    }
    this.beginRequest();
    this.#report(null);
    if (this.#state.name === "opening") this.#state.cancel.abort();
    this.#state = { name: "live" };
    this.playing = !paused;
    loop.restart({ theta });
    this.#setSettings(settings);
    await this.until(["run", "status"], () => !loop.behind || this.status !== "training");
    return this.#loop === loop && this.state !== "failed";
  }

  async #open(request: RunRequest, adopt = (opened: Opened) => Run.from(request, opened)) {
    const { settings, playing } = this;
    let before = { state: this.#settled, settings: this.#settings, playing };
    if (this.#state.name === "opening") {
      this.#state.cancel.abort();
      before = this.#state.before;
    }
    const opening: Opening = { name: "opening", request, cancel: new AbortController(), before };
    const { signal } = opening.cancel;
    const shown =
      "saved" in request
        ? { ...settings, ...request.saved.settings, ...request.changes }
        : request.settings;
    this.#state = opening;
    this.playing = !request.paused;
    this.#setSettings(shown);
    try {
      const trainer = this.environment.startTrainer(signal);
      const onProgress = proxy((share: number) => {
        opening.whitened = share;
        this.emit("whitened");
      });
      const opened = await trainer.call.open(request, onProgress);
      signal.throwIfAborted();
      this.#takeUp(trainer, adopt(opened), "settings" in request && !request.theta);
      // A slider may have moved meanwhile.
      this.#settings = { ...opened.data.settings, ...changesBetween(shown, this.#settings) };
      this.#announce();
      this.#setSettings(this.#settings);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      if (before.state.name === "empty") before.state = { name: "failed" };
      const retry = () => void this.#open(request, adopt);
      this.#report({ kind: "refused", error, ...(before.state.name === "failed" && { retry }) });
      this.#abandon(opening);
      return false;
    }
  }

  #abandon({ cancel, before }: Opening): void {
    cancel.abort();
    this.#state = before.state;
    this.playing = before.playing;
    this.#setSettings(before.settings);
  }

  #takeUp(trainer: Trainer, run: Run, fresh: boolean): void {
    this.#loop?.trainer.stop();
    const loop: TrainingLoop = new TrainingLoop(trainer, run, fresh, this.environment, {
      progressed: () => this.#announceSoon(),
      rested: () => {
        this.#announce();
        this.#update();
      },
      failed: (error) => this.#fail(loop, error),
    });
    this.#loop = loop;
    this.#measuring = new MeasuresLoop(trainer, {
      measured: () => {
        this.emit("measures");
        this.#update();
      },
      failed: (error) => this.#fail(loop, error),
    });
    this.#state = { name: "live" };
  }

  #fail(loop: TrainingLoop, error: unknown): void {
    if (loop !== this.#loop) return;
    loop.trainer.stop();
    if (this.#state.name === "opening") this.#state.before.state = { name: "failed" };
    else this.#state = { name: "failed" };
    this.#announce();
    this.emit("settings");
    const { iteration } = loop.run.latest.point;
    const isIsolated = performance.now() - this.#lastRecovery > RECOVERY_INTERVAL;
    if (error instanceof WorkerLost && isIsolated && this.state === "failed") {
      void this.#recover();
      this.#report({ kind: "recovering", error, iteration });
    } else {
      this.#report({ kind: "stopped", error, iteration, retry: () => void this.#recover() });
      this.#update();
    }
  }

  /** Gives the current run a new worker. */
  #recover(): Promise<boolean> {
    const run = this.#loop?.run;
    if (!run) return this.startRun({});
    this.#report(null);
    this.#lastRecovery = performance.now();
    const saved = run.saved();
    const changes = changesBetween(saved.settings, this.settings);
    const request = { source: run.setup.data.source, saved, changes, paused: !this.playing };
    return this.#open(request, ({ first, data: { settings } }) => {
      const converged = run.converged && !differ(run.settings, settings, "training");
      run.add({ ...first, converged, settled: run.settled, seconds: 0 }, settings);
      return run;
    });
  }

  /** While the worker draws one point, only the last of those that are asked for waits. */
  async #drawReplay(): Promise<void> {
    const loop = this.#loop as TrainingLoop;
    try {
      for (let state = this.#state; state.name === "replaying"; state = this.#state) {
        const { point } = state;
        state.drawn = await loop.trainer.call.draw(loop.run.timeline.checkpointAt(point));
        this.#announceSoon();
        if (state === this.#state && point === state.point) return;
      }
    } catch (error) {
      this.#fail(loop, error);
    }
  }

  /** Goes on from the replayed point, by default with the settings it had then. */
  #leaveReplayHere(settings = this.settings): void {
    if (this.#state.name !== "replaying" || !this.#loop) return;
    const { timeline } = this.#loop.run;
    const { model, point } = timeline.checkpointAt(this.#state.point);
    this.#loop.restart({ theta: model.theta, history: timeline.until(point).points });
    this.#state = { name: "live" };
    this.#setSettings(settings);
  }

  #report(problem: Problem | null): void {
    this.problem = problem;
    this.emit("problem");
  }

  #setSettings(settings: Settings): void {
    this.#settings = settings;
    this.#update();
    this.emit("settings");
  }

  /** Tells the loop and the listeners of the present state. */
  #update(): void {
    const { pace, playing, state } = this;
    const mode = state !== "live" ? "wait" : playing ? "train" : "answer";
    this.#notePause();
    this.#loop?.follow({ settings: this.#settings, pace, mode });
    this.#measure();
    const [before, held] = [this.status, mode !== "train"];
    if (state === "failed") this.status = "error";
    else if (state === "empty" || state === "opening") this.status = "loading";
    // A batch in flight may still move the numbers, so the run is not at rest before it is back.
    else if (this.#loop?.busy) this.status = held && before !== "training" ? "paused" : "training";
    else if (held) this.status = "paused";
    // Only the measures tell whether the run has come to anything.
    else this.status = this.measures?.estimate === false ? "converged" : "training";
    this.emit("playing");
    if (this.status !== before) this.emit("status");
  }

  #measure(): void {
    const [loop, { checkpoint, state }] = [this.#loop, this];
    if (!loop || !checkpoint) return;
    const waits = state === "live" ? loop.behind : state !== "replaying";
    // A run that has just opened is not busy yet.
    const trains = loop.busy || (state === "live" && this.playing && !loop.run.converged);
    const activity = waits ? "waiting" : trains ? "training" : "resting";
    this.#measuring?.follow({ checkpoint, activity });
  }

  /** While another run is on its way, `playing` is that one's. */
  #notePause(): void {
    const loop = this.#loop;
    if (loop && !loop.isRestarting && this.state !== "opening") loop.run.paused = !this.playing;
  }

  #announceSoon(): void {
    this.#announcement ??= this.environment.nextFrame().then(() => {
      this.#announcement = null;
      this.#announce();
    });
  }

  /** Listeners see run, data and checkpoint change together, so these always fit each other. */
  #announce(): void {
    if (!this.#loop) return;
    this.#notePause();
    const [{ run: before, selectedUnit }, { run }, state] = [this, this.#loop, this.#settled];
    const isOtherData = run.setup !== this.#setup;
    [this.run, this.#setup] = [run, run.setup];
    this.checkpoint = (state.name === "replaying" && state.drawn) || run.latest;
    if (selectedUnit !== null && selectedUnit >= run.settings.hidden) this.selectedUnit = null;
    if (run !== before) this.#measuring?.forget();
    this.#measure();
    if (run !== before) this.emit("run");
    if (isOtherData) this.emit("data");
    this.emit("checkpoint");
    if (selectedUnit !== this.selectedUnit) this.emit("selectedUnit");
  }
}

function bundled({ preset }: Settings): SourceHandle {
  return { origin: "preset", preset };
}
