/** The service worker's storage: one cache for each release of the site. */

import type { Release } from "./types.ts";

export class ReleaseCache {
  /** The address of every file of this release. */
  readonly files: string[];
  readonly #dataSets: { name: string; urls: string[] }[];
  readonly #onDemand: string[];
  readonly #prefix: string;
  readonly #name: string;

  constructor({ id, files, onDemand }: Release, scope: string) {
    this.files = files.map((path) => scope + path);
    this.#dataSets = Object.entries(onDemand).map(([name, paths]) => ({
      name,
      urls: paths.map((path) => scope + path),
    }));
    this.#onDemand = this.#dataSets.flatMap(({ urls }) => urls);
    // Other sites may share this origin, as on github.io.
    this.#prefix = `sparse-autoencoder ${scope} `;
    this.#name = this.#prefix + id;
  }

  /** Stores what a visit needs, and whatever an earlier release had: an update takes nothing away. */
  async install(): Promise<void> {
    const earlier = (await this.#releases()).map(async (name) => (await caches.open(name)).keys());
    const kinds = new Set((await Promise.all(earlier)).flat().map(({ url }) => withoutHash(url)));
    const isDue = (url: string) => !this.#onDemand.includes(url) || kinds.has(withoutHash(url));
    await Promise.all(this.files.filter(isDue).map((url) => this.#add(url, true)));
  }

  /** Without `download`, only those that the browser has at hand. A failure shows in `missing`. */
  async addDataSets(download: boolean): Promise<void> {
    await Promise.allSettled(this.#onDemand.map((url) => this.#add(url, download)));
  }

  /** The names of the data sets that are not stored whole. */
  async missing(): Promise<string[]> {
    const names = this.#dataSets.map(async ({ name, urls }) => {
      const stored = await Promise.all(urls.map((url) => this.find(url)));
      return stored.every(Boolean) ? [] : [name];
    });
    return (await Promise.all(names)).flat();
  }

  /** Looks in every release, since an open tab may belong to an older one. */
  find(url: string): Promise<Response | undefined> {
    return caches.match(url, { ignoreVary: true });
  }

  async put(url: string, response: Response): Promise<void> {
    // Some hosts answer for a missing file with a web page and status 200.
    if (response.status !== 200 || response.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new Error(`Could not download ${url}.`);
    }
    await (await caches.open(this.#name)).put(url, response);
  }

  async dropOlderReleases(): Promise<void> {
    // A later cache belongs to a release that is being installed.
    const names = await this.#releases();
    const older = names.slice(0, Math.max(0, names.indexOf(this.#name)));
    await Promise.all(older.map((name) => caches.delete(name)));
  }

  /** Takes what the page has just downloaded, whatever headers the host gave it. */
  async #add(url: string, download: boolean): Promise<void> {
    if (await caches.match(url, { cacheName: this.#name, ignoreVary: true })) return;
    const cache = download ? "force-cache" : "only-if-cached";
    await this.put(
      url,
      (await this.find(url)) ?? (await fetch(url, { cache, mode: "same-origin" })),
    );
  }

  /** Oldest first. */
  async #releases(): Promise<string[]> {
    return (await caches.keys()).filter((name) => name.startsWith(this.#prefix));
  }
}

function withoutHash(url: string): string {
  return url.replace(/-[\w-]{8}(?=\.\w+$)/, "");
}
