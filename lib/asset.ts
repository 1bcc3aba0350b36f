/** Reads a file that ships with the library: from disk in Node, by download in a browser. */
export async function readAsset(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  if (url.protocol === "file:") {
    // Unlike an import, this leaves nothing for a browser's bundler to resolve.
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  }
  const name = nameOf(url);
  const unreachable = (cause: unknown): never => {
    const advice = navigator.onLine
      ? "check the connection and try again"
      : "you are offline, and this browser has not stored it yet";
    throw new Error(`Could not download ${name}: ${advice}.`, { cause });
  };
  const response = await fetch(url).catch(unreachable);
  if (!response.ok) {
    throw new Error(`Could not download ${name}: the server answered ${response.status}.`);
  }
  return new Uint8Array(await response.arrayBuffer().catch(unreachable));
}

/** Large files ship gzipped, under a name that no server marks as encoded: few hosts compress them. */
export async function readGzippedAsset(url: URL): Promise<ArrayBuffer> {
  const gzipped = new Blob([await readAsset(url)]).stream();
  return new Response(gzipped.pipeThrough(new DecompressionStream("gzip")))
    .arrayBuffer()
    .catch((cause) => {
      throw new Error(`The download of ${nameOf(url)} was damaged: try again.`, { cause });
    });
}

function nameOf(url: URL): string {
  return url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
}
