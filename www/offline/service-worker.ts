/**
 * Keeps each release of the site in a cache of its own. The page comes from the network when there
 * is one, so the next load shows a new release. An open tab is never reloaded, and its release is
 * kept for as long as it might ask for more of it.
 */

import { relaxedSimd } from "wasm-feature-detect";
import type { Release } from "./release.ts";

declare const self: ServiceWorkerGlobalScope;
declare const RELEASE: Release;

const { id, page, files } = RELEASE;
const { scope } = self.registration;
// Other sites may share this origin, as on github.io.
const CACHE_PREFIX = `sparse-autoencoder ${scope} `;
const CACHE = CACHE_PREFIX + id;
const PAGE_TIMEOUT_MS = 4000;

const needs = new Map(files.map(({ path, need }) => [scope + path, need]));

self.addEventListener("install", (event) => {
  event.waitUntil(storeRelease().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  if (mode !== "navigate") return event.respondWith(loadFile(event));
  const [path] = url.slice(scope.length).split(/[?#]/);
  if (path === "" || path === "index.html") event.respondWith(loadPage(event.request));
});

// A page sends the address of its script, which tells its release.
self.addEventListener("message", (event) => {
  if (needs.has(event.data)) event.waitUntil(dropOlderReleases());
});

async function storeRelease(): Promise<void> {
  const cache = await caches.open(CACHE);
  const build = (await relaxedSimd()) ? "relaxed" : "simd128";
  const stored = [...needs].map(async ([url, need]) => {
    const required = need === "always" || need === build;
    // Both modes take what the page has just downloaded, whatever headers the host gave it.
    const mode = required ? "force-cache" : "only-if-cached";
    const response =
      (await caches.match(url)) ??
      (await fetch(url, { cache: mode, mode: "same-origin" }).catch(() => null));
    if (response && isWorthStoring(response)) await cache.put(url, response);
    else if (required) throw new Error(`Could not download ${url}.`);
  });
  await Promise.all(stored);
}

/** Some hosts answer for a missing file with a web page and status 200. */
function isWorthStoring({ status, headers }: Response): boolean {
  return status === 200 && !headers.get("Content-Type")?.startsWith("text/html");
}

async function loadPage(request: Request): Promise<Response> {
  const response = await Promise.race([
    fetch(request, { cache: "no-cache" }).catch(() => null),
    new Promise<null>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS, null)),
  ]);
  if (response && response.status < 500) return response;
  return new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function loadFile(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const stored = await caches.match(request.url, { ignoreVary: true }).catch(() => null);
  if (stored) return stored;
  const response = await fetch(request);
  if (needs.has(request.url) && isWorthStoring(response)) {
    const copy = response.clone();
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(request.url, copy)));
  }
  return response;
}

async function dropOlderReleases(): Promise<void> {
  const windows = await self.clients.matchAll({ includeUncontrolled: true });
  if (windows.filter(({ url }) => url.startsWith(scope)).length > 1) return;
  // The names come oldest first. A later one belongs to a release that is being stored.
  const names = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
  const older = names.slice(0, Math.max(0, names.indexOf(CACHE)));
  await Promise.all(older.map((name) => caches.delete(name)));
}
