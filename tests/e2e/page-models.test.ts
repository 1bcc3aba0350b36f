/** Top-k and L1 on the first screen, and the measures of all three models. */

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accessibilityViolations, useBrowser, waitForState } from "../support/browser.ts";
import { commandIn, useFolder } from "../support/command.ts";
import { edgesOnPage } from "../support/edges.ts";
import { idle } from "../support/idle.ts";
import {
  converged,
  input,
  killTrainer,
  news,
  openFiles,
  pause,
  reachIteration,
  save,
  type,
  warnings,
} from "../support/page.ts";
import { lookAt } from "../support/views.ts";

const browser = useBrowser();
const folder = useFolder();
const { python } = commandIn(folder);

const SMALL = "examples=2000&pace=max";
const textIn = async (page, id) => (await page.textContent(`#${id}`)).replaceAll("\u00a0", " ");
const hashOf = (page) => new URL(page.url()).hash;
const visible = (page, selector) =>
  page.$$eval(selector, (all) =>
    all.filter((node) => node.checkVisibility()).map((node) => node.id || node.textContent),
  );

/** Waits until they are exact. */
async function measuresOn(page) {
  await page.waitForSelector("#unexplained:not([data-estimate]):has-text('%')");
  const ids = ["unexplained", "active", "dead", "twins"];
  return Promise.all(ids.map(async (id) => Number.parseFloat(await textIn(page, id))));
}

async function choose(page, sparsity) {
  await page.click(`#sparsity-${sparsity}`);
  return converged(page);
}

/** The same four, by NumPy from the files that the page saves. */
async function measuresByNumpy(page, sparsity) {
  for (const id of ["save-npz", "save-data"]) {
    const { name, buffer } = await save(page, id);
    await writeFile(join(folder, name), buffer);
  }
  const printed =
    await python(`m, x, kind = np.load("model.npz"), np.load("examples.npy"), "${sparsity}"
W1, W2, b1, b2 = m["W1"], m["W2"], m["b1"].reshape(-1, 1), m["b2"].reshape(-1, 1)
x = x if len(x) == len(b2) else x.T
sigmoid = lambda z: 1 / (1 + np.exp(-z))
if kind == "kl":
    a = sigmoid(W1 @ x + b1)
    rebuilt, on = sigmoid(W2 @ a + b2), a > a.max(1, keepdims=True) / 10
else:
    a = (W1 @ (x - b2) + b1).clip(0)
    if kind == "topk": a *= a >= np.sort(a, 0)[-3]
    rebuilt, on = W2 @ a + b2, a > 0
unit = W2 / np.linalg.norm(W2, axis=0)
print(100 * ((x - rebuilt) ** 2).sum() / ((x - x.mean(1, keepdims=True)) ** 2).sum(),
      on.sum(0).mean(), (~on.any(1)).sum(), (np.tril(unit.T @ unit, -1) > 0.95).any(1).sum())`);
  return printed.split(" ").map(Number);
}

test("each model brings its own sliders, formula, legend and link, and moves nothing", async () => {
  const { page, errors } = await browser.open(`#${SMALL}`);
  await converged(page);
  const places = () =>
    page.$$eval("#filters, #models, #sliders, #play, #measures, #curve", (all) =>
      all.map((node) => node.getBoundingClientRect().toJSON()),
    );
  const settings = () => visible(page, "#sliders input:not([type=range]), #optimizer, #decoder");
  const before = await places();
  await type(page, "beta", 4);

  await choose(page, "topk");
  await type(page, "k", 3);
  await converged(page);
  expect(await settings()).toEqual(["k"]);
  expect(await visible(page, ".cost-formula")).toEqual([expect.stringContaining("k units on")]);
  expect(await visible(page, "#legend li")).toEqual([expect.stringMatching(/^unexplained/)]);
  await expect.poll(() => hashOf(page)).toBe("#sparsity=topk&k=3&seed=1&examples=2000&pace=max");
  expect(await places()).toEqual(before);

  await choose(page, "l1");
  expect(await settings()).toEqual(["l1"]);
  expect((await visible(page, "#legend li")).join()).toMatch(/^total,unexplained.*,sparsity/);
  expect(await places()).toEqual(before);

  await choose(page, "kl");
  expect(await settings()).toEqual(["lambda", "beta", "rho", "optimizer", "decoder"]);
  expect(await page.inputValue("#beta")).toBe("4");
  expect(errors).toEqual([]);
});

test("k turns edges into noise and back on the running model, and the caption says why", async () => {
  const { page, errors } = await browser.open("#sparsity=topk&k=1&pace=max");
  const first = await converged(page);
  const { coherence: edges } = await edgesOnPage(page);
  expect(edges).toBeGreaterThan(0.65);

  while ((await page.inputValue("#k")) !== "12") await page.press("#k-slider", "ArrowRight");
  const noisy = await converged(page);
  expect(noisy.iteration).toBeGreaterThan(first.iteration);
  expect(noisy.cost).toBeLessThan(first.cost / 2);
  expect((await edgesOnPage(page)).coherence).toBeLessThan(0.8 * edges);
  expect(await textIn(page, "filters-caption")).toMatch(/: k is so high.* Try k = \d\.$/);

  await page.click("#defaults");
  await converged(page);
  expect(await page.getAttribute("#sparsity-topk", "aria-pressed")).toBe("true");
  expect((await edgesOnPage(page)).coherence).toBeGreaterThan(0.6);
  expect(await textIn(page, "filters-caption")).toMatch(/^Each tile is/);
  expect(errors).toEqual([]);
});

test.each([
  ["kl", "rho=0.03"],
  ["topk", "k=3"],
  ["l1", "l1=0.5"],
])("the measures of %s are NumPy's, at the end and in replay", async (sparsity, setting) => {
  const { page, errors } = await browser.open(`#sparsity=${sparsity}&${setting}&${SMALL}`);
  await converged(page);
  const expectNumpys = async () => {
    const [shown, expected] = [await measuresOn(page), await measuresByNumpy(page, sparsity)];
    // In the KL model a unit is dead once it has collapsed, which only training can tell.
    for (const at of sparsity === "kl" ? [0, 1, 3] : [0, 1, 2, 3]) {
      expect(Math.abs(shown[at] - expected[at])).toBeLessThan(0.06);
    }
    return shown[0];
  };
  const last = await expectNumpys();
  for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.press("#curve", key);
  await expect.poll(() => textIn(page, "iteration")).toBe("2");
  expect(await expectNumpys()).toBeGreaterThan(last);
  expect(errors).toEqual([]);
});

test("measures are marked as estimates in training, and a pause leaves the run as it was", async () => {
  const link = "#sparsity=topk&examples=5000&pace=";
  const straight = await converged((await browser.open(`${link}max`)).page);
  const { page } = await browser.open(`${link}slow`);
  await page.waitForSelector("#unexplained[data-estimate]");
  await pause(page);
  await measuresOn(page);
  await page.selectOption("#pace", "max");
  await page.click("#play");
  expect(await converged(page)).toEqual(straight);
  await idle(page);

  await page.click("#restart");
  expect(await converged(page)).toEqual(straight);
});

test("the held-out share shows learning by heart, and is absent where all is trained on", async () => {
  const { page } = await browser.open("#sparsity=topk&hidden=100&examples=100&pace=max");
  await converged(page);
  const [unexplained] = await measuresOn(page);
  expect(Number.parseFloat(await textIn(page, "held-out"))).toBeGreaterThan(2 * unexplained);
  await page.getByRole("button", { name: "held out" }).press("Enter");
  expect(await news(page)).toMatch(/training has not seen/);

  await page.goto(`${browser.site.url}#sparsity=topk&pace=max`);
  await openFiles(page, input("patches.npy"));
  await converged(page);
  expect(await page.isVisible("#held-out")).toBe(false);
});

test("vectors are only said to be normalised for the model that does so", async () => {
  await python(`np.save("vectors.npy", np.random.default_rng(0).normal(size=(300, 20)))`);
  const { page, errors } = await browser.open(`#sparsity=topk&${SMALL}`);
  await converged(page);
  expect(await openFiles(page, join(folder, "vectors.npy"))).toMatch(/used as they are\.$/);
  expect(await textIn(page, "data-card")).not.toContain("normalised");
  expect(await page.inputValue("#decision-scaling")).toBe("unit");

  await choose(page, "kl");
  expect(await textIn(page, "reading")).toContain("normalised to [0.1, 0.9]");
  expect(await page.inputValue("#decision-scaling")).toBe("normalise");
  expect(errors).toEqual([]);
});

test("a run that explains nothing does not just say that it has converged", async () => {
  const { page } = await browser.open(`#lambda=0.01&${SMALL}`);
  await converged(page);
  expect(await textIn(page, "status")).toBe("Converged, but explains nothing");
  await expect.poll(() => textIn(page, "announcer")).toMatch(/It explains nothing\.$/);
  await page.click("#defaults");
  await converged(page);
  expect(await textIn(page, "status")).toMatch(/^Converged$/);
});

test("with no mosaic, the advice comes as a message that can be followed", async () => {
  const { page, errors } = await browser.open(`#preset=words&sparsity=l1&l1=2&hidden=50&${SMALL}`);
  await converged(page);
  expect(await textIn(page, "status")).toBe("Settled, but explains nothing");
  expect(await news(page)).toMatch(/explains nothing: α is so high/);
  await page.getByRole("button", { name: "Try it" }).click();
  await converged(page);
  expect((await measuresOn(page))[0]).toBeLessThan(80);
  expect(await news(page)).not.toMatch(/α is so high/);
  expect(errors).toEqual([]);
});

test("replay shows the k of its time, and a pin compares two models by their measure", async () => {
  const { page, errors } = await browser.open(`#sparsity=topk&k=3&${SMALL}`);
  await converged(page);
  await type(page, "k", 6);
  await converged(page);
  await page.press("#curve", "Home");
  await page.press("#curve", "PageUp");
  await page.waitForSelector('#filters[data-k="3"][data-iteration="10"]');
  expect(await page.inputValue("#k")).toBe("3");
  await page.click("#play");
  await converged(page);
  const [unexplained, active] = await measuresOn(page);
  expect(active).toBeCloseTo(3, 0);

  await page.click("#pin");
  await choose(page, "kl");
  expect(await textIn(page, "pinned-caption")).toContain(`${unexplained.toFixed(1)}% unexplained`);
  expect(await page.isVisible("#legend .pinned")).toBe(false);
  expect(errors).toEqual([]);
});

test("a dictionary on the user's data survives a reload, a lost worker and its file", async () => {
  const { page, errors } = await browser.open("#sparsity=topk&k=3&pace=max");
  await converged(page);
  await openFiles(page, input("patches.npy"));
  const trained = await converged(page);
  await expect.poll(() => textIn(page, "kept-runs")).toContain(`iteration ${trained.iteration}`);
  expect(await textIn(page, "kept-runs")).toContain("top-k");
  await page.reload();
  expect(await converged(page)).toEqual(trained);
  await killTrainer(page);
  await type(page, "k", 5);
  await expect.poll(() => news(page)).toMatch(/Nothing is lost/);
  await page.waitForSelector('#filters[data-k="5"]');
  expect((await converged(page)).cost).toBeLessThan(trained.cost);

  const model = await save(page, "save-npz");
  await type(page, "k", 1);
  await choose(page, "kl");
  expect(await openFiles(page, model)).toMatch(/restored/);
  expect(await page.inputValue("#k")).toBe("5");
  expect(await page.isVisible("#k")).toBe(true);
  expect(errors).toEqual([]);
});

test.each(["words", "planted"])("a model of the %s opens on its own data", async (preset) => {
  const { page, errors } = await browser.open(`#preset=${preset}&hidden=20&${SMALL}`);
  const { cost } = await converged(page);
  const model = await save(page, "save-npz");
  await page.click("#preset-natural");
  await converged(page);
  expect(await openFiles(page, model)).toMatch(/restored/);
  expect(Number(await textIn(page, "cost"))).toBe(cost);
  expect(errors).toEqual([]);
});

test("a dictionary is saved as the folder of SAELens, and a KL model has no such button", async () => {
  const { page, errors } = await browser.open(`#${SMALL}`);
  await converged(page);
  expect(await page.isVisible("#save-sae")).toBe(false);
  await choose(page, "topk");
  await type(page, "k", 5);
  await converged(page);
  await writeFile(join(folder, "sae.zip"), (await save(page, "save-sae")).buffer);
  const printed = await python(`import json, zipfile
archive = zipfile.ZipFile("sae.zip")
names = {name.split("/")[-1]: name for name in archive.namelist()}
config = json.loads(archive.read(names["cfg.json"]))
print(archive.testzip(), *sorted(names), config["k"], config["d_in"], config["d_sae"])`);
  expect(printed.trim()).toBe("None cfg.json sae.safetensors sae_weights.safetensors 5 64 25");
  expect(await news(page)).toMatch(/patches/);
  expect(errors).toEqual([]);
});

test("the views of the KL model say so under another, rest, and lead back", async () => {
  const { page, errors } = await browser.open(`#preset=planted&hidden=20&${SMALL}`);
  await converged(page);
  for (const id of ["experiments", "walkthrough", "map"]) {
    await page.click(`#view-${id} > summary`);
    expect(await page.innerText(`#view-${id}`)).toMatch(/about the KL model.* top-k/);
    expect(await page.isVisible(`#view-${id} .view-body`)).toBe(false);
  }
  const walkthrough = page.locator("#view-walkthrough");
  await walkthrough.getByRole("button", { name: /on this data/ }).click();
  await converged(page);
  expect(hashOf(page)).toMatch(/^#preset=planted&sparsity=kl&lambda=/);
  await lookAt(walkthrough, "gradient");

  await page.click("#view-map [data-part=start]");
  await page.locator("#sparsity-l1").dispatchEvent("click");
  await converged(page);
  expect(await page.textContent("#view-map [data-part=status]")).not.toMatch(/Training/);

  await page
    .locator("#view-experiments")
    .getByRole("button", { name: /natural scenes/ })
    .click();
  await converged(page);
  await lookAt(walkthrough, "gradient");
  expect(await page.locator("#views .error").allTextContents()).toEqual([]);
  expect(await warnings(page)).toBe("");
  expect(errors).toEqual([]);
});

test.each([
  [320, 640],
  [390, 844],
  [844, 390],
  [1024, 768],
  [1366, 768],
])("at %i×%i five experiments and three models fit, with their texts", async (width, height) => {
  const { page } = await browser.open(`#sparsity=l1&${SMALL}`, { viewport: { width, height } });
  await converged(page);
  const buttons = await page.$$eval(".segments button", (all) =>
    all.map((node) => node.getBoundingClientRect().toJSON()),
  );
  expect(buttons).toHaveLength(8);
  expect(buttons.filter(({ right, bottom }) => right > width || bottom > height)).toEqual([]);
  const overflowing = await page.$$eval(
    "html, .segments button, #sliders > p, #measures div",
    (all) =>
      all
        .filter(
          (node) =>
            node.scrollWidth > node.clientWidth ||
            (node.tagName === "P" && node.scrollHeight > node.clientHeight),
        )
        .map((node) => node.textContent),
  );
  expect(overflowing).toEqual([]);
});

test("an embed trains a dictionary at a pace that can be watched, and axe finds nothing", async () => {
  const { page, errors } = await browser.open("#sparsity=topk&embed=1", { colorScheme: "dark" });
  await waitForState(page, "training");
  await reachIteration(page, 3);
  expect(await page.getAttribute("#status", "data-state")).toBe("training");
  await converged(page);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(errors).toEqual([]);
});
