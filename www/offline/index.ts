/** Starts the service worker that makes the page work with no network. */

import type { Session } from "../session.ts";
import { mountExtras } from "./extras.ts";
import type { Extra, PageMessage } from "./types.ts";

export function keepOffline(session: Session): void {
  // The development server has no service worker, and insecure contexts allow none.
  if (import.meta.hot || !("serviceWorker" in navigator)) return;
  // By waiting for the first run's downloads, it can store those instead of repeating them.
  const unsubscribe = session.on("state", () => {
    if (session.state === "loading") return;
    unsubscribe();
    // Full or forbidden storage only means that the next visit needs the network.
    register().catch((error) =>
      console.warn("The page could not be stored for offline use.", error),
    );
  });
}

async function register(): Promise<void> {
  const { serviceWorker } = navigator;
  const ask = async (store: Extra[]) => {
    const { active } = await serviceWorker.ready;
    active?.postMessage({ script: import.meta.url, store } satisfies PageMessage);
  };
  const show = mountExtras(ask);
  serviceWorker.onmessage = ({ data }) => show(data);

  const isReturnVisit = serviceWorker.controller !== null;
  const greet = () => ask(isReturnVisit ? ["files"] : []);
  serviceWorker.addEventListener("controllerchange", greet);
  void greet();
  await serviceWorker.register("service-worker.js");
}
