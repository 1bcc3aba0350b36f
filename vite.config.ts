import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work from any sub-path.
  base: "./",
  publicDir: false,
  worker: { format: "es" },
  build: {
    outDir: process.env.SITE_DIR ?? "dist",
    emptyOutDir: true,
    target: ["chrome111", "firefox114", "safari16.4"],
    // The content security policy forbids data: addresses.
    assetsInlineLimit: 0,
  },
});
