/** What the built site has and the development server lacks: a security policy and offline use. */

import { createHash } from "node:crypto";
import { join } from "node:path";
import { build, type Plugin } from "vite";
import { SECURITY_POLICY } from "../cli/security-policy.ts";
import type { Need, Release } from "../www/offline/release.ts";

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
      const files = Object.keys(assets)
        .sort()
        .map((path) => ({ path, need: needOf(path) }));
      const id = createHash("sha256").update(JSON.stringify({ page, files })).digest("hex");
      const release: Release = { id: id.slice(0, 16), page, files };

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

function needOf(path: string): Need {
  if (path.includes("engine-simd128")) return "simd128";
  if (path.includes("engine-relaxed")) return "relaxed";
  // The digits alone are more than a first visit may transfer.
  return path.includes("mnist") ? "on-demand" : "always";
}
