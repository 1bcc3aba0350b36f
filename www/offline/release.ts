/** What the build tells the service worker about the site. */
export interface Release {
  /** Changes whenever any file does. */
  id: string;
  /** The text of index.html, so that the stored page always matches the stored files. */
  page: string;
  /** Relative to the site's root. Each name holds a hash of the content, so none ever goes stale. */
  files: { path: string; need: Need }[];
}

/** When a file is stored: at once, at once where that build of the engine runs, or on first use. */
export type Need = "always" | "simd128" | "relaxed" | "on-demand";
