/** The readable cost function in f32, on ndarray's SIMD matrix products. */

import { serve } from "../../lib/worker/server.ts";
import { loadBenchModule, Ndarray } from "./bench-module.ts";
import { contestant } from "./contestant.ts";

serve({
  start: () => loadBenchModule("simd128"),
  ...contestant(({ shape, penalties, examples }) => {
    const model = new Ndarray(shape, penalties, examples.values);
    return (theta) => {
      const result = model.evaluate(new Float32Array(theta));
      return { cost: result[0], gradient: result.subarray(1) };
    };
  }),
});
