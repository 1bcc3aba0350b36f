/** The files of a drop. As on the command line, a folder stands for those in it and below it. */

import { formatCount } from "../../lib/format.ts";

/** Far more than training can use, and few enough to list at once. */
const MOST_ENTRIES = 10_000;

/** Call it during the event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return [...transfer.files];

  const files: File[] = [];
  const waiting = entries.filter((entry) => entry !== null);
  for (const entry of waiting) {
    if (entry.isFile) files.push(await fileOf(entry as FileSystemFileEntry));
    else await listInto(waiting, entry as FileSystemDirectoryEntry);
  }
  if (files.length === 0) throw new Error("That folder holds no files.");
  return files;
}

function fileOf(entry: FileSystemFileEntry): Promise<File> {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
}

/** Adds a folder's entries in order of name, hidden ones left out. */
async function listInto(list: FileSystemEntry[], folder: FileSystemDirectoryEntry): Promise<void> {
  const reader = folder.createReader();
  const nextBatch = () =>
    new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  const found: FileSystemEntry[] = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    found.push(...batch.filter(({ name }) => !name.startsWith(".")));
    if (list.length + found.length > MOST_ENTRIES) {
      throw new Error(`That folder holds over ${formatCount(MOST_ENTRIES)} files, so bring fewer.`);
    }
  }
  list.push(...found.sort((first, second) => (first.name < second.name ? -1 : 1)));
}
