/** Runs and the user's data in IndexedDB. Each change is one transaction, so a failure harms nothing. */

import {
  type DBSchema,
  type IDBPDatabase,
  type IDBPTransaction,
  openDB,
  type StoreNames,
} from "idb";
import type { SavedRun } from "../../lib/types.ts";
import { TABLES } from "../../lib/wasm/tables.ts";
import { randomId } from "../shared/random-id.ts";
import type { SourceHandle, UserSource } from "../shared/source-handle.ts";

export const MOST_RUNS = 12;
/** The files themselves only serve to change a decision; what was read from them is always stored. */
const MOST_FILE_BYTES = 200 * 2 ** 20;

export interface Slot {
  id: string;
  /** Changes with every write, which shows when another tab has written. */
  revision: string;
}

export interface Entry extends Slot {
  title: string;
  savedAt: number;
  sourceId: string | null;
  /** Whether its tab was still showing it. */
  current: boolean;
  /** Whether it was quick to train, and did not come from a model file. */
  cheap?: boolean;
}

export type Label = Pick<Entry, "title" | "current" | "cheap">;

export interface StoredRun {
  saved: SavedRun;
  /** The format version of `saved`, the same as a model file's. */
  version: number;
  source: SourceHandle;
  paused: boolean;
  converged: boolean;
  settled?: boolean;
  opened: boolean;
  /** The id of the waiting model that it shows. */
  waiting?: string;
  seconds: number;
}

/** A model from the file `name` that waits for its data. */
export interface Waiting {
  id: string;
  name: string;
  saved: SavedRun;
  wasShown: boolean;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  runs: { key: string; value: Omit<StoredRun, "source"> & { source: SourceHandle | null } };
  sources: { key: string; value: UserSource };
  waiting: { key: "model"; value: Waiting & { version: number } };
  /** By the ids of runs. No tab may write one again that the user has cleared. */
  removed: { key: string; value: "cleared" | "surplus" };
}

type Store = StoreNames<Schema>;
type Writing = IDBPTransaction<Schema, Store[], "readwrite">;

/** The first release kept one database for all copies of the site on an origin. Each still lists it. */
const SHARED = "sparse-autoencoder";
const own = () => `${SHARED} ${new URL(".", location.href).pathname}`;

async function withDatabase<Result>(
  name: string,
  use: (database: IDBPDatabase<Schema>) => Promise<Result>,
) {
  // A connection that is held open would not survive the user clearing the site's data.
  const database = await openDB<Schema>(name, 1, {
    upgrade(created) {
      const stores = ["entries", "runs", "sources", "waiting", "removed"] as const;
      for (const store of stores) created.createObjectStore(store);
    },
  });
  return use(database).finally(() => database.close());
}

function writing<Result>(name: string, change: (transaction: Writing) => Promise<Result>) {
  return withDatabase(name, async (database) => {
    const transaction = database.transaction([...database.objectStoreNames], "readwrite");
    const changed = change(transaction).catch((error) => {
      // A call that throws, unlike a request that fails, leaves the transaction to commit.
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    });
    const [result] = await Promise.all([changed, transaction.done]);
    return result;
  });
}

/** The newest first. */
export async function listRuns(): Promise<Entry[]> {
  const shared = await withDatabase(SHARED, (database) => database.getAll("entries"));
  const [entries, removed] = await withDatabase(own(), (database) =>
    Promise.all([database.getAll("entries"), database.getAllKeys("removed")]),
  );
  const taken = new Set([...entries.map(({ id }) => id), ...removed]);
  return newestFirst([...entries, ...shared.filter(({ id }) => !taken.has(id))]);
}

export async function loadRun(id: string): Promise<(StoredRun & { slot: Slot }) | null> {
  return (await loadRunFrom(own(), id)) ?? loadRunFrom(SHARED, id);
}

function loadRunFrom(name: string, id: string) {
  return withDatabase(name, async (database) => {
    const transaction = database.transaction(["entries", "runs", "sources"]);
    const entry = await transaction.objectStore("entries").get(id);
    const run = await transaction.objectStore("runs").get(id);
    if (!entry || !run) return null;
    const source =
      run.source ?? (await transaction.objectStore("sources").get(entry.sourceId ?? ""));
    // Version 1 did not write its number.
    return source
      ? { ...run, version: run.version ?? 1, source, slot: { id, revision: entry.revision } }
      : null;
  });
}

/**
 * If another tab has written to `slot`, the run goes to a new one, and both are kept. If the slot
 * has been cleared, nothing is written and the answer is null.
 */
export function storeRun(slot: Slot, run: StoredRun, label: Label) {
  return writing(own(), async (transaction) => {
    if ((await transaction.objectStore("removed").get(slot.id)) === "cleared") return null;
    const [entries, sources] = [
      transaction.objectStore("entries"),
      transaction.objectStore("sources"),
    ];
    const present = await entries.get(slot.id);
    const forked = present !== undefined && present.revision !== slot.revision;
    const written = { id: forked ? randomId() : slot.id, revision: randomId() };
    const { source } = run;
    const sourceId = source.origin === "user" ? source.id : null;
    if (source.origin === "user" && !(await sources.getKey(source.id))) {
      await sources.put(withoutLargeFiles(source), source.id);
    }
    await transaction
      .objectStore("runs")
      .put({ ...run, source: sourceId ? null : source }, written.id);
    await entries.put({ ...written, ...label, savedAt: Date.now(), sourceId }, written.id);
    return { slot: written, forked, dropped: await prune(transaction) };
  });
}

export async function loadWaiting(): Promise<Waiting | null> {
  const model = await withDatabase(own(), (database) => database.get("waiting", "model"));
  // Its file is the user's own copy, so one of another format version is not migrated.
  return model?.version === TABLES.formatVersion ? model : null;
}

export function storeWaiting(model: Waiting | null): Promise<unknown> {
  const version = TABLES.formatVersion;
  return withDatabase<unknown>(own(), (database) =>
    model
      ? database.put("waiting", { ...model, version }, "model")
      : database.delete("waiting", "model"),
  );
}

/** Removes every run that is listed, with its data. The function that it gives puts them back. */
export async function clearRuns(): Promise<() => Promise<void>> {
  const ids = (await listRuns()).map(({ id }) => id);
  const mark = (isCleared: boolean) =>
    writing(own(), (transaction) => {
      const removed = transaction.objectStore("removed");
      return Promise.all(
        ids.map((id) => (isCleared ? removed.put("cleared", id) : removed.delete(id))),
      );
    });
  await mark(true);
  const undos = await Promise.all([SHARED, own()].map(empty));
  return async () => {
    await Promise.all(undos.map((undo) => undo()));
    await mark(false);
  };
}

async function empty(name: string): Promise<() => Promise<unknown>> {
  const records = await writing(name, (transaction) => {
    const stores = [...transaction.objectStoreNames].filter((store) => store !== "removed");
    const takeAll = async (of: Store) => {
      const store = transaction.objectStore(of);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll(), store.clear()]);
      return keys.map((key, at) => ({ of, key, value: values[at] }));
    };
    return Promise.all(stores.map(takeAll));
  });
  return () =>
    writing(name, (transaction) =>
      Promise.all(
        records.flat().map(({ of, key, value }) => transaction.objectStore(of).put(value, key)),
      ),
    );
}

/** Removes the run beyond the limit, which it returns, and the data that no run uses. */
async function prune(transaction: Writing): Promise<Entry | undefined> {
  const present = newestFirst(await transaction.objectStore("entries").getAll());
  const dropped = surplusRun(present);
  if (dropped) {
    await transaction.objectStore("entries").delete(dropped.id);
    await transaction.objectStore("runs").delete(dropped.id);
    await transaction.objectStore("removed").put("surplus", dropped.id);
  }
  const entries = present.filter((entry) => entry !== dropped);
  const sources = transaction.objectStore("sources");
  for (const id of await sources.getAllKeys()) {
    if (!entries.some(({ sourceId }) => sourceId === id)) await sources.delete(id);
  }
  return dropped;
}

/** Beyond the limit an old run goes: a cheap one first, and if possible not the only one on its data. */
export function surplusRun(entries: Entry[]): Entry | undefined {
  if (entries.length <= MOST_RUNS) return undefined;
  const sparesData = (entry: Entry) =>
    !entry.sourceId ||
    entries.some((other) => other !== entry && other.sourceId === entry.sourceId);
  // The newest two are the run on show and the one before it.
  const cheap = entries.slice(2).findLast((entry) => entry.cheap && sparesData(entry));
  return cheap ?? entries.slice(MOST_RUNS / 2).findLast(sparesData) ?? entries.at(-1);
}

function newestFirst(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => b.savedAt - a.savedAt);
}

function withoutLargeFiles(source: UserSource): UserSource {
  const bytes = source.reading.files.reduce((sum, file) => sum + file.size, 0);
  return bytes > MOST_FILE_BYTES
    ? { ...source, reading: { ...source.reading, files: [] } }
    : source;
}
