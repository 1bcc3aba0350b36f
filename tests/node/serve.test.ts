import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request, type Server } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { siteServer } from "../../cli/serve.ts";
import { useFolder } from "../support/command.ts";

const folder = useFolder();
let server: Server;

beforeAll(async () => {
  mkdirSync(join(folder, "site/assets"), { recursive: true });
  mkdirSync(join(folder, "site-drafts"));
  writeFileSync(join(folder, "site/index.html"), "the page");
  writeFileSync(join(folder, "site/assets/main.js"), "the script");
  writeFileSync(join(folder, "outside.txt"), "outside");
  writeFileSync(join(folder, "site-drafts/outside.txt"), "outside");
  symlinkSync(join(folder, "outside.txt"), join(folder, "site/link.txt"));
  symlinkSync(join(folder, "site-drafts"), join(folder, "site/drafts"));
  server = await siteServer(join(folder, "site"));
  await once(server.listen(0, "127.0.0.1"), "listening");
});
afterAll(() => server.close());

/** Unlike fetch, this sends the path as it is. */
async function ask(path: string, method = "GET") {
  const { port } = server.address();
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, method }).end(),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("serves the page and its files, with their types and the security policy", async () => {
  const page = await ask("/?from=slides");
  expect(page).toMatchObject({ status: 200, body: "the page" });
  expect(page.headers["content-type"]).toBe("text/html");
  const script = await ask("/assets/main.js");
  expect(script.headers["content-type"]).toBe("text/javascript");
  expect(script.headers["content-security-policy"]).toContain("default-src 'self'");
});

test.each([
  "/../outside.txt",
  "/assets/../../outside.txt",
  "/%2e%2e/outside.txt",
  "/..%2foutside.txt",
  "/..\\outside.txt",
  "/../site-drafts/outside.txt",
  "/link.txt",
  "/drafts/outside.txt",
  "/assets/",
  "/%",
  "/index.html%00",
])("has nothing at %s", async (path) => {
  expect(await ask(path)).toMatchObject({ status: 404, body: "Not found\n" });
});

test("has nothing at a file's full path", async () => {
  expect((await ask(`/${join(folder, "outside.txt")}`)).status).toBe(404);
});

test("takes no uploads", async () => {
  expect((await ask("/index.html", "PUT")).status).toBe(405);
});

test("says how to build a site that is missing", async () => {
  await expect(siteServer(join(folder, "nowhere"))).rejects.toThrow("npm run build");
});
