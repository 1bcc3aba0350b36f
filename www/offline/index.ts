/** Starts the service worker that makes the page work with no network, and says how far it does. */

import type { Session } from "../run/session.ts";
import { byId, setText } from "../shared/dom.ts";
import type { PageMessage, WorkerMessage } from "./types.ts";

/** Milliseconds for which the first run has the machine to itself. */
const HEAD_START = 1000;

export async function keepOffline(session: Session): Promise<void> {
  // The development server has no service worker, and insecure contexts allow none.
  if (import.meta.hot || !("serviceWorker" in navigator)) return;
  // By waiting for the first run's downloads, it leaves them the network, and then stores them.
  await session.until("status", () => session.status !== "loading");

  const { serviceWorker } = navigator;
  const [summary, button] = [byId("offline-summary"), byId("keep-offline")];
  let isDownloading = false;
  const ask = async (download = false) => {
    const { active } = await serviceWorker.ready;
    active?.postMessage({ script: import.meta.url, download } satisfies PageMessage);
  };
  serviceWorker.onmessage = ({ data: { missing, download } }: MessageEvent<WorkerMessage>) => {
    // Until this release's worker takes over, an earlier one answers in its own terms.
    if (!missing || (isDownloading && !download)) return;
    const advice = isDownloading
      ? " The download failed: check the connection and free space."
      : "";
    const isComplete = missing.length === 0;
    const rest = isComplete ? "." : `, except for ${missing.join(" and ")}.${advice}`;
    setText(summary, `This page works offline${rest}`);
    button.hidden = isComplete;
    isDownloading = false;
  };
  button.addEventListener("click", () => {
    isDownloading = true;
    setText(summary, "Downloading…");
    void ask(true);
  });
  serviceWorker.addEventListener("controllerchange", () => void ask());
  void ask();
  // Storing the site takes about as much work as a run at full speed, and would halve that speed.
  await Promise.race([
    session.until("status", () => session.status !== "training"),
    new Promise((resolve) => setTimeout(resolve, HEAD_START)),
  ]);
  // Full or forbidden storage only means that the next visit needs the network.
  await serviceWorker
    .register("service-worker.js")
    .catch((error) => console.warn("The page could not be stored for offline use.", error));
}
