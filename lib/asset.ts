/**
 * Reads a file that ships with the library: from disk in Node, by download in a browser.
 * `name` is what a message calls it, such as "the digits".
 */
export async function readAsset(url: URL, name: string): Promise<Uint8Array<ArrayBuffer>> {
  if (url.protocol === "file:") {
    // Unlike an import, this leaves nothing for a browser's bundler to resolve.
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  }
  const unreachable = (cause: unknown): never => {
    const advice = navigator.onLine
      ? "check the connection and try again"
      : "you are offline, and this browser has no stored copy yet";
    throw new Error(`Could not download ${name}: ${advice}.`, { cause });
  };
  const response = await fetch(url).catch(unreachable);
  if (!response.ok) {
    throw new Error(`Could not download ${name}: the server answered ${response.status}.`);
  }
  return new Uint8Array(await response.arrayBuffer().catch(unreachable));
}

/** Large files ship gzipped, under a name that no server marks as encoded: few hosts compress them. */
export async function readGzippedAsset(url: URL, name: string): Promise<ArrayBuffer> {
  return gunzip(await readAsset(url, name), url).catch((cause) => {
    throw new Error(`The download of ${name} was damaged: try again.`, { cause });
  });
}

async function gunzip(bytes: Uint8Array<ArrayBuffer>, { protocol }: URL): Promise<ArrayBuffer> {
  // Node takes longer to load its streams and `Response` than most commands take to run.
  if (protocol === "file:") {
    return new Uint8Array(process.getBuiltinModule("node:zlib").gunzipSync(bytes)).buffer;
  }
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
