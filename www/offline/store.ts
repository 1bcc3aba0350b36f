/** The service worker's storage: one cache for each release of the site. */

import { relaxedSimd } from "wasm-feature-detect";
import type { Extra, Need, Release } from "./types.ts";

const EXTRAS: Extra[] = ["formats", "digits"];

export class Store {
  /** Of every file of this release, by its address. */
  readonly needs: Map<string, Need>;
  readonly #prefix: string;
  readonly #name: string;

  constructor({ id, files }: Release, scope: string) {
    this.needs = new Map(files.map(({ path, need }) => [scope + path, need]));
    // Other sites may share this origin, as on github.io.
    this.#prefix = `sparse-autoencoder ${scope} `;
    this.#name = this.#prefix + id;
  }

  /** Stores what a visit needs, and whatever an earlier release had: an update takes nothing away. */
  async install(): Promise<void> {
    const wanted = ["always", (await relaxedSimd()) ? "relaxed" : "simd128"];
    const earlier = (await this.#releases()).map(async (name) => (await caches.open(name)).keys());
    const kinds = new Set((await Promise.all(earlier)).flat().map(({ url }) => withoutHash(url)));
    const due = [...this.needs].filter(
      ([url, need]) => wanted.includes(need) || kinds.has(withoutHash(url)),
    );
    await Promise.all(due.map(([url]) => this.#add(url)));
  }

  /** A failure shows in `missingExtras`. */
  async addExtras(extras: Need[]): Promise<void> {
    const urls = [...this.needs].filter(([, need]) => extras.includes(need));
    await Promise.allSettled(urls.map(([url]) => this.#add(url)));
  }

  async missingExtras(): Promise<Extra[]> {
    const missing = new Set<Need>();
    for (const [url, need] of this.needs) if (!(await this.find(url))) missing.add(need);
    return EXTRAS.filter((extra) => missing.has(extra));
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
  async #add(url: string): Promise<void> {
    if (await caches.match(url, { cacheName: this.#name, ignoreVary: true })) return;
    await this.put(url, (await this.find(url)) ?? (await fetch(url, { cache: "force-cache" })));
  }

  /** Oldest first. */
  async #releases(): Promise<string[]> {
    return (await caches.keys()).filter((name) => name.startsWith(this.#prefix));
  }
}

function withoutHash(url: string): string {
  return url.replace(/-[\w-]{8}(?=\.\w+$)/, "");
}
