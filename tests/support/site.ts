/** Serves the built site as the plainest of hosts would: under a sub-path, with no special headers. */

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve } from "node:path";
import { ROOT } from "../../scripts/shell.ts";

export const SITE_DIR = resolve(ROOT, process.env.SITE_DIR ?? "dist");

const SUB_PATH = "/course/week-1/";
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export type Site = Awaited<ReturnType<typeof serveSite>>;

export async function serveSite(folder = SITE_DIR) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", site.url);
    const file = pathname.slice(SUB_PATH.length) || "index.html";
    if (site.drops(file)) return void request.socket.destroy();
    await site.holds(file);
    const body = pathname.startsWith(SUB_PATH)
      ? await readFile(join(site.folder, file)).catch(() => null)
      : null;
    site.served.push({ path: pathname, status: body ? 200 : 404, bytes: body?.length ?? 0 });
    if (!body) return void response.writeHead(404).end();
    response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    /** Change it to publish a new release. */
    folder,
    /** Replace it to cut the connection for some files, whichever thread asks for them. */
    drops: (_file: string) => false,
    /** Replace it to answer for some files only once a promise has settled. */
    holds: (_file: string): unknown => false,
    served: [] as { path: string; status: number; bytes: number }[],
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  return site;
}
