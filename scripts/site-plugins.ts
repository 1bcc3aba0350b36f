/** The Vite plugins that turn the page's source into the published site. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type Plugin } from "vite";
import { SECURITY_POLICY } from "../cli/security-policy.ts";
import type { Release } from "../www/offline/types.ts";

/** Vite bundles each worker alone, so a first visit would download the library once for each. */
export function workersShareChunks(): Plugin {
  // A backtick before it marks a quotation in a comment.
  const address = /(?<=[^`]new Worker\(\s*)new URL\("([^"]+)", import\.meta\.url\)/g;
  return {
    name: "workers-share-chunks",
    apply: "build",
    enforce: "pre",
    transform: {
      filter: { code: "new Worker(" },
      handler(code, importer) {
        return code.replace(address, (_, path) => {
          const chunk = this.emitFile({ type: "chunk", id: join(dirname(importer), path) });
          return `import.meta.ROLLUP_FILE_URL_${chunk}`;
        });
      },
    },
  };
}

/** Vite publishes modules only, and this script must run where they cannot. */
export function fromDiskScript(): Plugin {
  const path = "www/from-disk.js";
  let published = "";
  return {
    name: "from-disk-script",
    apply: "build",
    buildStart() {
      const source = readFileSync(join(this.environment.config.root, path));
      published = this.getFileName(this.emitFile({ type: "asset", name: "from-disk.js", source }));
    },
    transformIndexHtml: (html) => html.replace(path, published),
  };
}

export function securityPolicy(): Plugin {
  const tag = `<meta http-equiv="Content-Security-Policy" content="${SECURITY_POLICY}">`;
  return {
    name: "security-policy",
    apply: "build",
    // A policy covers only what follows it.
    transformIndexHtml: (html) => html.replace(/<meta charset[^>]*>/, `$&\n    ${tag}`),
  };
}

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    async writeBundle({ dir }, bundle) {
      const { "index.html": index, ...assets } = bundle;
      if (index?.type !== "asset") throw new Error("The site has no index.html.");
      const page = Buffer.from(index.source).toString();
      const files = Object.keys(assets).sort();
      const onDemand = {
        "the digits": files.filter((path) => path.startsWith("assets/mnist-")),
        "the words": files.filter((path) => /^assets\/(vectors-int8-|words-.*\.txt$)/.test(path)),
      };
      const id = createHash("sha256").update(JSON.stringify({ page, files })).digest("hex");
      const release: Release = { id: id.slice(0, 16), page, files, onDemand };

      // A classic script, since not every supported browser runs a module as a service worker.
      await build({
        configFile: false,
        publicDir: false,
        logLevel: "warn",
        define: { RELEASE: JSON.stringify(release) },
        build: {
          outDir: dir,
          emptyOutDir: false,
          rolldownOptions: {
            input: join(this.environment.config.root, "www/offline/service-worker.ts"),
            output: { format: "iife", entryFileNames: "service-worker.js" },
          },
        },
      });
    },
  };
}
