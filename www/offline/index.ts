/** Starts the service worker that makes the page work with no network. */

import type { Session } from "../session.ts";
import { mountExtras } from "./extras.ts";
import type { Extra, PageMessage } from "./types.ts";

/** An embedded page has no files to open or save, and so stores no extras for them. */
export function keepOffline(session: Session, embed: boolean): void {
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

async function register(session: Session, embed: boolean): Promise<void> {
  const { serviceWorker } = navigator;
  const ask = async (store: Extra[]) => {
    const { active } = await serviceWorker.ready;
    active?.postMessage({ script: import.meta.url, store } satisfies PageMessage);
  };
  const show = mountExtras(ask);
  serviceWorker.onmessage = ({ data }) => show(data);

  const isReturnVisit = serviceWorker.controller !== null;
  const greet = () =>
    ask([...extrasInUse(session), ...(isReturnVisit && !embed ? (["formats"] as const) : [])]);
  serviceWorker.addEventListener("controllerchange", greet);
  addEventListener("online", greet);
  void greet();
  await serviceWorker.register("service-worker.js");
}

/** These may have been downloaded before the service worker was there to see it. */
function extrasInUse({ data }: Session): Extra[] {
  if (data?.source.origin === "user") return ["formats"];
  return data?.source.preset === "digits" ? ["digits"] : [];
}
