/** The line that says what works offline, and the button that stores the rest. */

import { byId, setText } from "../shared/dom.ts";
import type { Extra, WorkerMessage } from "./types.ts";

const PURPOSES: Record<Extra, string> = {
  formats: "TIFF and MAT v7.3 files",
  digits: "the digits",
};

/** Returns the function that shows the service worker's reports. */
export function mountExtras(store: (extras: Extra[]) => void): (report: WorkerMessage) => void {
  const summary = byId("offline-summary");
  const button = byId("keep-offline");
  const extras = Object.keys(PURPOSES) as Extra[];
  let isDownloading = false;

  button.addEventListener("click", () => {
    isDownloading = true;
    setText(summary, "Downloading…");
    store(extras);
  });

  return ({ missing, tried }) => {
    if (isDownloading && new Set(tried).size < extras.length) return;
    const purposes = missing.map((extra) => PURPOSES[extra]).join(", and ");
    const advice = isDownloading
      ? " The download failed: check the connection and free space."
      : "";
    setText(
      summary,
      `This page works offline${purposes && `, except for ${purposes}`}.${purposes && advice}`,
    );
    button.hidden = missing.length === 0;
    isDownloading = false;
  };
}
