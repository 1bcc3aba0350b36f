/** `npm run build:wasm -- [engine] [files] [bench] [--quick]` */

import { parseArgs } from "node:util";
import { installBuildTools } from "./rust-tools.ts";
import { main } from "./shell.ts";
import { buildModule, MODULE_NAMES, SHIPPED_MODULES } from "./wasm-modules.ts";

await main(() => {
  const { values, positionals } = parseArgs({
    options: { quick: { type: "boolean" } },
    allowPositionals: true,
  });
  installBuildTools();
  for (const wanted of positionals.length > 0 ? positionals : SHIPPED_MODULES) {
    const name = MODULE_NAMES.find((known) => known === wanted);
    if (!name)
      throw new Error(`There is no module ${wanted}: choose from ${MODULE_NAMES.join(", ")}.`);
    buildModule(name, values.quick);
  }
});
