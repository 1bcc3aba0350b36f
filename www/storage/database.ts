/** Runs and the user's data in IndexedDB. Each change is one transaction, so a failure harms nothing. */

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { SavedRun } from "../../lib/types.ts";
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
}

export interface StoredRun {
  saved: SavedRun;
  /** The format version of `saved`, the same as a model file's. */
  version: number;
  source: SourceHandle;
  paused: boolean;
  converged: boolean;
  opened: boolean;
  seconds: number;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  runs: { key: string; value: Omit<StoredRun, "source"> & { source: SourceHandle | null } };
  sources: { key: string; value: UserSource };
}

const STORES = ["entries", "runs", "sources"] as const;
type Writing = IDBPTransaction<Schema, typeof STORES, "readwrite">;

async function withDatabase<Result>(use: (database: IDBPDatabase<Schema>) => Promise<Result>) {
  // A connection that is held open would not survive the user clearing the site's data.
  const database = await openDB<Schema>("sparse-autoencoder", 1, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
  });
  return use(database).finally(() => database.close());
}

function writing<Result>(change: (transaction: Writing) => Promise<Result>): Promise<Result> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES, "readwrite");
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
  return newestFirst(await withDatabase((database) => database.getAll("entries")));
}

export function loadRun(id: string): Promise<(StoredRun & { slot: Slot }) | null> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES);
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

/** If another tab has written to `slot`, the run goes to a new one, and both are kept. */
export function storeRun(slot: Slot, run: StoredRun, label: Pick<Entry, "title" | "current">) {
  return writing(async (transaction) => {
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

export function clearRuns(): Promise<unknown> {
  return writing((transaction) =>
    Promise.all(STORES.map((store) => transaction.objectStore(store).clear())),
  );
}

/** Removes the run beyond the limit, which it returns, and the data that no run uses. */
async function prune(transaction: Writing): Promise<Entry | undefined> {
  const present = newestFirst(await transaction.objectStore("entries").getAll());
  const dropped = surplusRun(present);
  if (dropped) {
    await transaction.objectStore("entries").delete(dropped.id);
    await transaction.objectStore("runs").delete(dropped.id);
  }
  const entries = present.filter((entry) => entry !== dropped);
  const sources = transaction.objectStore("sources");
  for (const id of await sources.getAllKeys()) {
    if (!entries.some(({ sourceId }) => sourceId === id)) await sources.delete(id);
  }
  return dropped;
}

/** Beyond the limit an old run goes: if possible, not the last one that holds some of the user's data. */
export function surplusRun(entries: Entry[]): Entry | undefined {
  if (entries.length <= MOST_RUNS) return undefined;
  const sparesData = (entry: Entry) =>
    !entry.sourceId ||
    entries.some((other) => other !== entry && other.sourceId === entry.sourceId);
  return entries.slice(MOST_RUNS / 2).findLast(sparesData) ?? entries.at(-1);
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
