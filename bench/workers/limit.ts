/** The limit: an evaluation's multiply-adds, with nothing to load or store. It computes no cost. */

import { serve } from "../../lib/worker/server.ts";
import { loadBenchModule, multiplyAdds } from "./bench-module.ts";
import { contestant } from "./contestant.ts";

const PRODUCTS = 5;
/** Many short calls, since optimised code takes over only between calls. */
const CALLS = 100;

serve({
  start: loadBenchModule,
  ...contestant(({ shape, examples }) => () => {
    const count = PRODUCTS * shape.visible * shape.hidden * examples.count;
    for (let call = 0; call < CALLS; call++) multiplyAdds(count / CALLS);
    return { cost: Number.NaN, gradient: new Float32Array() };
  }),
});
