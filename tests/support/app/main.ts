/** Someone else's program. It runs in a browser and in Node, against the installed package. */

import {
  costAndGradient,
  encode,
  loadPresetSource,
  prepare,
  presetSettings,
  readFiles,
  Training,
  writeRun,
} from "sparse-autoencoder";

const settings = { ...presetSettings("natural"), examples: 2000 };
const data = await prepare(await loadPresetSource("natural"), settings);
const { model, point, workers } = await train();

/** Should `using` leave the workers running, Node would never exit. */
async function train() {
  using training = await Training.create(data, settings, { workers: 2 });
  for await (const { iteration } of training) if (iteration === 30) break;
  return { model: training.model, point: training.point, workers: training.workers };
}

const bytes = await writeRun({ ...data, model, settings, history: [] }, "npz");
const { run } = await readFiles([{ name: "model", size: bytes.length, bytes: async () => bytes }]);
const { cost } = await costAndGradient(run?.model ?? model, data, settings);

const result = {
  workers,
  trained: point?.total,
  reopened: run && cost.total,
  activations: (await encode(model, data)).length,
};
console.log(JSON.stringify(result));
