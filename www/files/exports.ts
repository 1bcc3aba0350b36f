/** The buttons that save what the page shows, and that copy a link to it. */

import type { ModelFormat } from "../../lib/files/types.ts";
import { messageOf } from "../../lib/format.ts";
import { historyCsv } from "../../lib/history.ts";
import type { Checkpoint } from "../../lib/types.ts";
import { linkTo } from "../address-bar.ts";
import type { Run } from "../run/run.ts";
import type { Session } from "../run/session.ts";
import { button, byId, download, element } from "../shared/dom.ts";
import { notify, offer, warn } from "../shared/notices.ts";
import { subjectOf } from "../shared/subject.ts";
import { withFilesWorker } from "./with-worker.ts";

interface Export {
  id: string;
  label: string;
  file: string;
  /** Whether the run has such a thing. By default it has. */
  suits?(run: Run): boolean;
  write(run: Run, shown: Checkpoint, session: Session): Promise<Blob>;
}

const EXPORTS: Export[] = [
  {
    id: "save-npz",
    label: "Model for NumPy (.npz)",
    file: "model.npz",
    write: modelAs("npz"),
  },
  {
    id: "save-mat",
    label: "Model for MATLAB (.mat)",
    file: "model.mat",
    write: modelAs("mat"),
  },
  {
    id: "save-sae",
    label: "Model for SAELens and sparsify (.zip)",
    file: "sae.zip",
    suits: ({ settings }) => settings.sparsity !== "kl",
    async write(run, shown) {
      const { zip, note } = await withFilesWorker((worker) => worker.sae(run.saved(shown)));
      if (note) offer("export", note);
      return zip;
    },
  },
  {
    id: "save-filters",
    label: "Filters (.png)",
    file: "filters.png",
    suits: ({ setup }) => subjectOf(setup.data) === "tiles",
    write: (run, shown) => withFilesWorker((worker) => worker.filters(shown, run.setup.data)),
  },
  {
    id: "save-history",
    label: "Cost history (.csv)",
    file: "history.csv",
    write: async (run) => new Blob([historyCsv(run.timeline.points)], { type: "text/csv" }),
  },
  {
    id: "save-data",
    label: "Training matrix (.npy)",
    file: "examples.npy",
    write: (run) => withFilesWorker((worker) => worker.matrix(run.setup.data)),
  },
];

function modelAs(format: ModelFormat): Export["write"] {
  return async (run, shown, session) => {
    const saved = run.saved(await session.exact(shown));
    return withFilesWorker((worker) => worker.model(saved, format));
  };
}

export function mountExports(session: Session): void {
  const embedCode = () => {
    const size = { width: 960, height: 560 };
    const src = linkTo(session, true);
    return element("iframe", { src, ...size, title: "Sparse autoencoder" }).outerHTML;
  };
  byId("exports").append(
    ...EXPORTS.map((entry) => exportButton(session, entry)),
    button("Copy link", () => copy(session, linkTo(session, false)), { id: "copy-link" }),
    button("Copy embed code", () => copy(session, embedCode()), { id: "copy-embed" }),
  );
}

function exportButton(session: Session, entry: Export): HTMLElement {
  const { id, label, suits } = entry;
  const node = button(label, () => save(session, entry), { id, hidden: !!suits });
  session.on("run", () => {
    if (suits && session.run) node.hidden = !suits(session.run);
  });
  return node;
}

async function save(session: Session, entry: Export): Promise<void> {
  const { run, checkpoint } = session;
  const { file, write } = entry;
  if (!run || !checkpoint) return warn("export", "There is no model to save yet.");
  const done = notify("export", `Writing ${file}…`);
  try {
    download(file, await write(run, checkpoint, session));
    done();
  } catch (error) {
    const retry = { label: "Try again", act: () => void save(session, entry) };
    const text = `${file} could not be written. ${messageOf(error)} The run is untouched.`;
    warn("export", text, retry);
  }
}

async function copy({ data }: Session, text: string): Promise<void> {
  const on = data?.source.origin === "user" ? ", on the bundled data instead of yours" : "";
  try {
    await navigator.clipboard.writeText(text);
    notify(
      "export",
      `Copied. It starts afresh with these settings${on}. To share these filters, save the model.`,
    );
  } catch {
    warn("export", `The browser refused the clipboard. Copy this instead: ${text}`);
  }
}
