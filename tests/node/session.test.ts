/** The page's controller, with a worker that is only pretended and answers when the test lets it. */

import { setImmediate as nextTask } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { penaltiesOf, presetSettings } from "../../lib/settings.ts";
import { WorkerLost } from "../../lib/worker/client.ts";
import { Session } from "../../www/run/session.ts";

const NATURAL = presetSettings("natural");
const LAST_ITERATION = 5;

/** Takes one step for each call, and converges after a few. θ holds the iteration. */
class PretendTrainer {
  alive = true;
  requests = [];
  measured = [];
  /** Measures wait for it. */
  measuring = Promise.resolve();
  stops = 0;
  #evaluations = 0;
  #iteration = 0;
  #lastChange = 0;
  #opening = deferred();

  constructor(signal) {
    signal.addEventListener("abort", () => this.stop());
  }

  stop() {
    this.alive = false;
    this.#opening.reject(new WorkerLost("cancelled"));
  }

  finishOpening(error?) {
    if (error) this.#opening.reject(error);
    else this.#opening.resolve();
    return nextTask();
  }

  call = {
    open: async (request) => {
      this.requests.push(request);
      await this.#opening.promise;
      const { saved, changes, settings = { ...saved.settings, ...changes } } = request;
      const history = saved?.history ?? [];
      this.#begin(settings, history);
      return { data: { settings, visible: 1 }, history, first: this.#batch("start") };
    },
    advance: async (request) => {
      await nextTask();
      if (!this.alive) throw new WorkerLost("killed");
      this.requests.push(request);
      const { settings, restart } = request;
      if (restart) this.#begin(settings, restart.history ?? []);
      if (restart) return this.#batch("start");
      const isChange = settings.beta !== this.settings.beta;
      this.settings = settings;
      if (isChange) this.#lastChange = this.#iteration;
      else this.#iteration++;
      return this.#batch(isChange ? "change" : "step");
    },
    interrupt: async () => {},
    measures: async ({ model }, exact) => {
      this.measured.push([model.theta[0], exact]);
      await this.measuring;
      return { unexplained: model.theta[0], estimate: !exact };
    },
    stopMeasuring: async () => this.stops++,
    draw: async (checkpoint) => checkpoint,
  };

  #begin(settings, history) {
    this.settings = settings;
    this.#iteration = history.at(-1)?.iteration ?? 0;
    this.#evaluations = history.at(-1)?.evaluations ?? 0;
    this.#lastChange = 0;
  }

  #batch(event) {
    const [iteration, evaluations] = [this.#iteration, ++this.#evaluations];
    const point = { iteration, evaluations, event, ...penaltiesOf(this.settings) };
    const latest = { point, model: { theta: Float64Array.of(iteration) } };
    const converged = iteration - this.#lastChange >= LAST_ITERATION;
    return { checkpoints: [latest], latest, evaluations, converged, seconds: 0 };
  }
}

function deferred() {
  const handles = {};
  const promise = new Promise((resolve, reject) => Object.assign(handles, { resolve, reject }));
  return { promise, ...handles };
}

function pretendPage() {
  const trainers = [];
  const environment = {
    startTrainer: (signal) => trainers[trainers.push(new PretendTrainer(signal)) - 1],
    nextFrame: nextTask,
    isHidden: () => false,
  };
  const session = new Session(environment, NATURAL, "max");
  const reach = (status) => vi.waitUntil(() => session.status === status, { interval: 1 });
  return { session, trainers, reach };
}

async function convergedPage() {
  const page = pretendPage();
  page.session.startPreset("natural");
  await page.trainers[0].finishOpening();
  await page.reach("converged");
  return page;
}

const iterationOf = (session) => session.checkpoint.point.iteration;

test("a first run goes from empty through opening to live, and rests at convergence", async () => {
  const { session, trainers, reach } = pretendPage();
  const statuses = [];
  session.on("status", () => statuses.push(session.status));
  expect(session.state).toBe("empty");
  const started = session.startPreset("natural");
  expect([session.state, session.run]).toEqual(["opening", null]);
  await trainers[0].finishOpening();
  expect([await started, session.state]).toEqual([true, "live"]);
  await reach("converged");
  expect(statuses).toEqual(["training", "converged"]);
  expect(session.history.map(({ iteration }) => iteration)).toEqual([0, 1, 2, 3, 4, 5]);
});

test("a later request overtakes an earlier one, and stops its worker", async () => {
  const { session, trainers } = await convergedPage();
  const reading = session.beginRequest();
  const overtaken = session.change({ hidden: 9 });
  const last = session.change({ hidden: 16 });
  expect([reading.aborted, await overtaken]).toEqual([true, false]);
  expect(trainers.map(({ alive }) => alive)).toEqual([true, false, true]);
  await trainers[2].finishOpening();
  expect([await last, session.run.settings.hidden, session.problem]).toEqual([true, 16, null]);
  expect(trainers.map(({ alive }) => alive)).toEqual([false, false, true]);
});

test.each([
  ["refused", ({ trainers }) => trainers[2].finishOpening(new Error("too large")), "refused"],
  ["cancelled", ({ session }) => session.cancelOpening(), undefined],
])("a %s run leaves the one before it as it was", async (_, end, problem) => {
  const page = await convergedPage();
  const { session, trainers } = page;
  const { run } = session;
  session.pause();
  session.change({ hidden: 9 });
  const opened = session.startPreset("digits");
  expect([session.status, session.settings.hidden]).toEqual(["loading", 196]);
  await end(page);
  expect([await opened, session.problem?.kind]).toEqual([false, problem]);
  expect(session).toMatchObject({ state: "live", status: "paused", settings: NATURAL });
  expect([session.run === run, trainers[0].alive]).toEqual([true, true]);
});

test("a slider that moves while a run opens acts on that run", async () => {
  const { session, trainers, reach } = await convergedPage();
  session.change({ hidden: 9 });
  session.change({ beta: 7 });
  await trainers[1].finishOpening();
  await reach("converged");
  expect(session.run.settings).toMatchObject({ hidden: 9, beta: 7 });
});

test("a paused run answers a slider without a step, and steps when asked", async () => {
  const { session } = await convergedPage();
  session.pause();
  for (const beta of [4, 5, 6]) session.change({ beta });
  await vi.waitUntil(() => session.checkpoint.point.beta === 6);
  expect(session.history.slice(6).map(({ beta }) => beta)).toEqual([4, 6]);
  expect([iterationOf(session), session.status]).toEqual([5, "paused"]);
  session.step();
  await vi.waitUntil(() => iterationOf(session) === 6);
  expect(session.status).toBe("paused");
});

test("a restart keeps the worker and its examples", async () => {
  const { session, trainers } = await convergedPage();
  session.pause();
  await session.restart();
  await vi.waitUntil(() => iterationOf(session) === 0);
  expect([trainers.length, session.history.length, session.playing]).toEqual([1, 1, false]);
});

test("replay shows an earlier point, and a slider goes on from there", async () => {
  const { session, trainers, reach } = await convergedPage();
  session.replayAt(session.history[1]);
  session.replayAt(session.history[2]);
  await vi.waitUntil(() => iterationOf(session) === 2);
  expect([session.state, session.status, session.history.length]).toEqual([
    "replaying",
    "paused",
    6,
  ]);
  session.replayAt(null);
  expect([session.state, iterationOf(session)]).toEqual(["live", 5]);

  session.replayAt(session.history[2]);
  session.change({ beta: 9 });
  await reach("converged");
  expect([...trainers[0].requests.find(({ restart }) => restart).restart.theta]).toEqual([2]);
  expect(session.history.map(({ beta }) => beta)).toEqual([3, 3, 3, 9, 9, 9]);
});

test("a run has converged only once its measures are exact", async () => {
  const { session, trainers, reach } = pretendPage();
  const measuring = deferred();
  session.startPreset("natural");
  trainers[0].measuring = measuring.promise;
  await trainers[0].finishOpening();
  await vi.waitUntil(() => trainers[0].measured.some(([, exact]) => exact));
  expect([session.run.converged, session.status]).toEqual([true, "training"]);
  measuring.resolve();
  await reach("converged");
  expect(session.measures).toEqual({ unexplained: LAST_ITERATION, estimate: false });
});

test("measures follow replay, and give way to a slider", async () => {
  const { session, trainers, reach } = await convergedPage();
  const [trainer] = trainers;
  session.replayAt(session.history[2]);
  await vi.waitUntil(() => session.measures.unexplained === 2);
  expect(session.measures.estimate).toBe(false);

  const measuring = deferred();
  trainer.measuring = measuring.promise;
  session.replayAt(null);
  // The end was measured before, and needs no second pass.
  expect(session.measures).toEqual({ unexplained: LAST_ITERATION, estimate: false });
  await reach("converged");

  session.replayAt(session.history[3]);
  await vi.waitUntil(() => session.checkpoint.point.iteration === 3);
  expect(session.measures).toEqual({ unexplained: 2, estimate: true, outdated: false });
  const { stops } = trainer;
  session.replayAt(null);
  expect(trainer.stops).toBe(stops + 1);
  session.change({ beta: 9 });
  await vi.waitUntil(() => iterationOf(session) === 2 * LAST_ITERATION);
  expect(session.measures.outdated).toBe(true);
  measuring.resolve();
  await reach("converged");
  expect(session.measures).toEqual({ unexplained: 2 * LAST_ITERATION, estimate: false });
});

test("a setting of another model changes nothing", async () => {
  const { session } = await convergedPage();
  await session.change({ k: 9 });
  expect([session.settings, session.status]).toEqual([NATURAL, "converged"]);
});

test("a lost worker is replaced once, and a second loss waits for the user", async () => {
  const { session, trainers, reach } = await convergedPage();
  const { run } = session;
  trainers[0].stop();
  session.change({ beta: 4 });
  await vi.waitUntil(() => trainers.length === 2);
  expect(session.problem).toMatchObject({ kind: "recovering", iteration: 5 });
  expect(trainers[1].requests[0]).toMatchObject({
    changes: { beta: 4 },
    saved: { settings: NATURAL },
  });
  await trainers[1].finishOpening();
  expect([session.state, session.run === run]).toEqual(["live", true]);

  trainers[1].stop();
  session.change({ beta: 5 });
  await reach("error");
  expect([session.state, session.problem.kind, trainers.length]).toEqual(["failed", "stopped", 2]);
  session.problem.retry();
  await trainers[2].finishOpening();
  expect([session.state, session.problem, session.run.settings.beta]).toEqual(["live", null, 5]);
});

test("a link that is refused falls back on its preset, and says why", async () => {
  const { session, trainers, reach } = pretendPage();
  session.startLink({ ...NATURAL, examples: 2_000_000 });
  await trainers[0].finishOpening(new Error("too large"));
  await trainers[1].finishOpening();
  await reach("converged");
  expect([session.settings, session.problem.error.message]).toEqual([NATURAL, "too large"]);
});
