/** Starts the service worker that makes the page work with no network. */

import type { LiveSession } from "../run/live-session.ts";
import { isWorthKeeping } from "../storage/worth.ts";
import { mountExtras } from "./extras.ts";
import type { Extra, PageMessage } from "./types.ts";

/** An embedded page has no files to open or save, and so never stores what that needs. */
export function keepOffline(session: LiveSession, embed: boolean): void {
  // The development server has no service worker, and insecure contexts allow none.
  if (import.meta.hot || !("serviceWorker" in navigator)) return;
  // By waiting for the first run's downloads, it can store those instead of repeating them.
  const unsubscribe = session.on("state", () => {
    if (session.state === "loading") return;
    unsubscribe();
    // Full or forbidden storage only means that the next visit needs the network.
    register(session, embed).catch((error) =>
      console.warn("The page could not be stored for offline use.", error),
    );
  });
}

async function register(session: LiveSession, embed: boolean): Promise<void> {
  const { serviceWorker } = navigator;
  const ask = async (store: Extra[]) => {
    const { active } = await serviceWorker.ready;
    active?.postMessage({ script: import.meta.url, store } satisfies PageMessage);
  };
  const show = mountExtras(ask);
  serviceWorker.onmessage = ({ data }) => show(data);

  const isReturnVisit = serviceWorker.controller !== null;
  // Work that a link cannot bring back must be savable even if the network goes.
  const hasWork = () => session.run !== null && isWorthKeeping(session.run);
  const greet = () => ask(!embed && (isReturnVisit || hasWork()) ? ["files"] : []);
  serviceWorker.addEventListener("controllerchange", greet);
  addEventListener("online", greet);
  const unsubscribe = session.on("moment", () => {
    if (!hasWork()) return;
    unsubscribe();
    void greet();
  });
  void greet();
  await serviceWorker.register("service-worker.js");
}
