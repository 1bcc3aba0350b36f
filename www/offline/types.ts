/** What the build, the service worker and the page tell each other. */

/** Parts that would take a first visit past 1.5 MB, and so are stored later. */
export type Extra = "formats" | "digits";

/** When a file is stored: at once, at once where that build of the engine runs, or as an extra. */
export type Need = "always" | "simd128" | "relaxed" | Extra;

export interface Release {
  /** Changes whenever any file does. */
  id: string;
  /** The text of index.html, so that the stored page always matches the stored files. */
  page: string;
  /** Relative to the site's root. Each name holds a hash of the content, so none ever goes stale. */
  files: { path: string; need: Need }[];
}

export interface PageMessage {
  /** The address of the page's script, which tells its release. */
  script: string;
  store: Extra[];
}

/** Answers a `PageMessage`, and follows the storing of an extra. */
export interface WorkerMessage {
  missing: Extra[];
  /** Those that were asked for. */
  tried: Extra[];
}
