/** `npm run build:wasm -- [engine] [files] [bench]` */

import { main } from "./shell.ts";
import { buildModules, MODULE_NAMES, SHIPPED_MODULES } from "./wasm-modules.ts";

await main(async () => {
  const positionals = process.argv.slice(2);
  const names = (positionals.length > 0 ? positionals : SHIPPED_MODULES).map((wanted) => {
    const name = MODULE_NAMES.find((known) => known === wanted);
    if (name) return name;
    throw new Error(`There is no module ${wanted}: choose from ${MODULE_NAMES.join(", ")}.`);
  });
  await buildModules(names);
});
