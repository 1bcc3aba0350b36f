/** What the build, the service worker and the page tell each other. */

export interface Release {
  /** Changes whenever any file does. */
  id: string;
  /** The text of index.html, so that the stored page always matches the stored files. */
  page: string;
  /** Relative to the site's root. Each name holds a hash of the content, so none ever goes stale. */
  files: string[];
  /** The files of each larger data set, by its name. They are stored once they are used or asked for. */
  onDemand: Record<string, string[]>;
}

export interface PageMessage {
  /** The address of the page's script, which tells its release. */
  script: string;
  /** Whether to download the larger data sets too. */
  download: boolean;
}

/** Answers a `PageMessage`, and follows the storing of a data set. */
export interface WorkerMessage extends Pick<PageMessage, "download"> {
  /** The data sets that are not stored yet. */
  missing: string[];
}
