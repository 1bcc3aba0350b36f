/** The buttons that save what the page shows, and that copy a link to it. */

import { messageOf } from "../../lib/format.ts";
import { linkTo } from "../address-bar.ts";
import type { LiveSession } from "../run/live-session.ts";
import type { Frame } from "../run/messages.ts";
import type { Run } from "../run/run.ts";
import { button, byId, download, element } from "../shared/dom.ts";
import { dismiss, notify, warn } from "../shared/notices.ts";
import { startFilesWorker } from "./start-worker.ts";

type Writer = ReturnType<typeof startFilesWorker>["call"];

interface Export {
  id: string;
  label: string;
  file: string;
  write(writer: Writer, run: Run, frame: Frame): Promise<Blob>;
}

const EXPORTS: Export[] = [
  {
    id: "save-npz",
    label: "Model for NumPy (.npz)",
    file: "model.npz",
    write: (writer, run, frame) => writer.model(run.saved(frame), "npz"),
  },
  {
    id: "save-mat",
    label: "Model for MATLAB (.mat)",
    file: "model.mat",
    write: (writer, run, frame) => writer.model(run.saved(frame), "mat"),
  },
  {
    id: "save-filters",
    label: "Filters (.png)",
    file: "filters.png",
    write: (writer, run, frame) => writer.filters(frame.moment, run.setup.data),
  },
  {
    id: "save-history",
    label: "Cost history (.csv)",
    file: "history.csv",
    write: (writer, run) => writer.history(run.timeline.points),
  },
  {
    id: "save-data",
    label: "Training matrix (.npy)",
    file: "examples.npy",
    write: (writer, run) => writer.matrix(run.setup.data),
  },
];

export function mountExports(session: LiveSession): void {
  const embedCode = () => {
    const size = { width: 960, height: 560 };
    const src = linkTo(session, true);
    return element("iframe", { src, ...size, title: "Sparse autoencoder" }).outerHTML;
  };
  byId("exports").append(
    ...EXPORTS.map((entry) => button(entry.label, () => save(session, entry), { id: entry.id })),
    button("Copy link", () => copy(session, linkTo(session, false)), { id: "copy-link" }),
    button("Copy embed code", () => copy(session, embedCode()), { id: "copy-embed" }),
  );
}

async function save(session: LiveSession, entry: Export): Promise<void> {
  const { run, frame } = session;
  const { file, write } = entry;
  if (!run || !frame) return warn("export", "There is no model to save yet.");
  const worker = startFilesWorker();
  notify("export", `Writing ${file}…`);
  try {
    download(file, await write(worker.call, run, frame));
    dismiss("export");
  } catch (error) {
    const retry = { label: "Try again", act: () => void save(session, entry) };
    const text = `${file} could not be written. ${messageOf(error)} The run is untouched.`;
    warn("export", text, retry);
  } finally {
    worker.stop();
  }
}

async function copy({ data }: LiveSession, text: string): Promise<void> {
  const caveat = data?.source.origin === "user" ? " It holds the settings, not your data." : "";
  try {
    await navigator.clipboard.writeText(text);
    notify("export", `Copied.${caveat}`);
  } catch {
    warn("export", `The browser refused the clipboard. Copy this instead: ${text}`);
  }
}
