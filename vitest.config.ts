import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/{node,e2e}/**/*.test.ts"],
    // The tests train for real, and each may use every core.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    // Worker threads inherit this, and so can start from TypeScript source.
    execArgv: ["--import", new URL("scripts/typescript-loader.js", import.meta.url).href],
  },
});
