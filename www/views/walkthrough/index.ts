/** The walk-through: the cost function step by step, with the running model's values. */

import { formatCost, formatNumber } from "../../../lib/format.ts";
import { element } from "../../shared/dom.ts";
import { ExampleChooser } from "../figures/example-chooser.ts";
import { fillMosaics, fillValues } from "../figures/slots.ts";
import { reveal, type Step, stepLink } from "../navigation.ts";
import type { Panel } from "../panel.ts";
import { mountGradientCheck } from "./gradient-check.ts";
import { mountDivergence, mountProgress, mountWeights } from "./plots.ts";
import prose from "./prose.html?typeset";
import { describeShapes } from "./shapes.ts";
import "../formulas.css";
import "./walkthrough.css";

export function mount(panel: Panel): void {
  panel.setProse(prose);
  const { root } = panel;
  for (const figure of root.querySelectorAll<HTMLElement>("[data-shape]")) {
    const lines = [figure.dataset.shape, "extremes"];
    const caption = figure.querySelector("figcaption");
    caption?.append(...lines.map((name) => element("small", { "data-value": name })));
  }
  listSteps(panel);
  describeShapes(panel);
  mountPictures(panel);
  mountCosts(panel);
  mountWeights(panel);
  mountDivergence(panel);
  mountGradientCheck(panel);
  mountProgress(panel);
  panel.part("check-mine").addEventListener("click", () => reveal("check"));
}

function listSteps(panel: Panel): void {
  for (const heading of panel.root.querySelectorAll("h3")) {
    const step = heading.parentElement?.id.replace("step-", "") as Step;
    panel.part("contents").append(element("li", {}, stepLink(step, heading.textContent ?? "")));
  }
}

function mountPictures(panel: Panel): void {
  const chooser = new ExampleChooser(panel);
  for (const figure of panel.root.querySelectorAll<HTMLElement>("[data-passage]")) {
    chooser.live(figure, async ({ inspect }, index) => {
      const { mosaics, squaredError } = await inspect("passage", index);
      fillMosaics(figure, mosaics);
      fillValues(figure, { squaredError: formatNumber(squaredError) });
    });
  }

  const share = panel.part("share");
  chooser.live(share, async ({ inspect }, index) => {
    fillMosaics(share, await inspect("gradientShare", index));
  });

  const parameters = panel.part("parameters");
  panel.live(parameters, async ({ inspect }) =>
    fillMosaics(parameters, await inspect("parameters")),
  );

  const gradient = panel.part("gradient");
  panel.live(gradient, async ({ inspect }) => {
    const { mosaics, norm } = await inspect("gradient");
    fillMosaics(gradient, mosaics);
    fillValues(gradient, { gradientNorm: formatNumber(norm) });
  });
}

function mountCosts(panel: Panel): void {
  for (const figure of panel.root.querySelectorAll<HTMLElement>("[data-terms]")) {
    panel.live(figure, ({ point }) => {
      fillValues(figure, {
        reconstruction: formatCost(point.reconstruction, point),
        decay: formatCost(point.decay, point),
        sparsity: formatCost(point.sparsity, point),
        total: formatCost(point.total, point),
      });
    });
  }

  const paragraph = panel.part("start");
  let known = { data: {}, shape: "", error: 0 };
  panel.live(paragraph, async ({ data, model, point, inspect }) => {
    const shape = `${model.hidden} ${model.decoder}`;
    if (known.data !== data || known.shape !== shape) {
      known = { data, shape, error: await inspect("startingError") };
    }
    fillValues(paragraph, {
      startingError: known.error.toFixed(4),
      meanError: (2 * point.reconstruction).toFixed(4),
    });
  });
}
