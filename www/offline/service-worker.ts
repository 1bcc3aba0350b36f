/**
 * The page comes from the network when there is one, so the next load shows a new release. An open
 * tab is never reloaded, and its release is kept for as long as it might ask for more of it.
 */

import { ReleaseCache } from "./release-cache.ts";
import type { PageMessage, Release, WorkerMessage } from "./types.ts";

declare const self: ServiceWorkerGlobalScope;
declare const RELEASE: Release;

const PAGE_TIMEOUT_MS = 4000;
const STAY_AWAKE = "stay awake";

const release = RELEASE;
const { scope } = self.registration;
const cache = new ReleaseCache(release, scope);

const activation = new Promise((resolve) => self.addEventListener("activate", resolve));

self.addEventListener("install", (event) => event.waitUntil(cache.install().then(takeOver)));

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  if (mode !== "navigate") return event.respondWith(loadFile(event));
  const [path] = url.slice(scope.length).split(/[?#]/);
  if (path === "" || path === "index.html") event.respondWith(loadPage(event.request));
});

self.addEventListener("message", (event) => {
  event.waitUntil(event.data === STAY_AWAKE ? activation : answer(event.data));
});

/**
 * The hand-over waits for the old worker's requests. Should Chromium stop this idle worker meanwhile,
 * the open tabs would bypass it until they are reloaded. An unfinished event keeps it running.
 */
function takeOver(): Promise<void> {
  self.registration.installing?.postMessage(STAY_AWAKE);
  return self.skipWaiting();
}

async function loadPage(request: Request): Promise<Response> {
  const response = await Promise.race([
    fetch(request, { cache: "no-cache" }).catch(() => null),
    new Promise<null>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS, null)),
  ]);
  if (response && response.status < 500) return response;
  return new Response(release.page, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function loadFile(event: FetchEvent): Promise<Response> {
  const { url } = event.request;
  const stored = await cache.find(url).catch(() => null);
  if (stored) return stored;
  const response = await fetch(event.request);
  if (cache.files.includes(url))
    event.waitUntil(cache.put(url, response.clone()).then(() => report(false)));
  return response;
}

async function answer({ script, download }: PageMessage): Promise<void> {
  await cache.addDataSets(download);
  await report(download);
  if (cache.files.includes(script) && (await openPages()).length === 1)
    await cache.dropOlderReleases();
}

async function report(download: boolean): Promise<void> {
  const message: WorkerMessage = { missing: await cache.missing(), download };
  for (const page of await openPages()) page.postMessage(message);
}

async function openPages(): Promise<Client[]> {
  const windows = await self.clients.matchAll({ includeUncontrolled: true });
  return windows.filter(({ url }) => url.startsWith(scope));
}
