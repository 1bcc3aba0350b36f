/** What the data was taken for: one line, samples, and a menu for each decision. */

import { decisionFor, descriptionFor } from "../../lib/files/description.ts";
import type { Decision } from "../../lib/files/types.ts";
import { formatCount, formatNames } from "../../lib/format.ts";
import type { PresetName } from "../../lib/types.ts";
import { field, menu } from "../controls/inputs.ts";
import type { TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { paintBitmap } from "../shared/canvas.ts";
import { button, byId, element, setText } from "../shared/dom.ts";
import type { Action } from "../shared/notices.ts";
import type { UserSource } from "../shared/source-handle.ts";
import { subjectOf } from "../shared/subject.ts";
import type { Intake } from "./intake.ts";
import { isBare, type WaitingModel } from "./waiting-model.ts";

const NAMES_TO_LIST = 6;

const BUNDLED: Record<PresetName, string> = {
  natural: "The bundled photographs.",
  digits: "Handwritten digits from MNIST.",
  colour: "The bundled photographs.",
  words:
    "GPT-2’s input embeddings of common words, reduced to 128 values. They carry the biases of the text that it learnt from.",
  planted:
    "Made-up examples, each the sum of a few of 128 known directions. There are more directions than values.",
};

export function mountDataPanel(session: Session, intake: Intake, waiting: WaitingModel): void {
  mountWaiting(waiting);
  let otherSettings: Action | undefined;
  byId("other-settings").addEventListener("click", () => otherSettings?.act());

  function show(): void {
    if (!session.run) return;
    const { data, samples } = session.run.setup;
    const source = data.source.origin === "user" ? data.source : null;
    const reading = source?.reading;
    const names = source && (reading?.names ?? [source.name]);
    setText(byId("data-files"), formatNames(names ?? [], NAMES_TO_LIST));
    const description = reading?.description ?? BUNDLED[data.settings.preset];
    const sentences = [descriptionFor(data, description), overruled(data), prepared(data)];
    setText(byId("reading"), sentences.filter(Boolean).join(" "));
    paintBitmap(byId("samples"), samples);
    byId("samples").hidden = subjectOf(data) !== "tiles";

    const thumbnails = (reading?.thumbnails ?? []).map((bitmap, index) => {
      const canvas = element("canvas", { role: "img", "aria-label": `Image ${index + 1}` });
      paintBitmap(canvas, bitmap);
      return canvas;
    });
    byId("thumbnails").replaceChildren(...thumbnails);
    const notes = (reading?.notes ?? []).map((note) => element("li", {}, note));
    byId("reading-notes").replaceChildren(...notes);
    byId("reading-notes").tabIndex = notes.length > 0 ? 0 : -1;

    const focused = document.activeElement?.closest("#decisions select")?.id;
    const menus = source?.reading.decisions.map((decision) =>
      decisionField(decisionFor(data, decision), source),
    );
    byId("decisions").replaceChildren(...(menus ?? []));
    if (focused) document.getElementById(focused)?.focus();

    otherSettings = source ? intake.otherSettings(source) : undefined;
    byId("other-settings").hidden = !otherSettings;
    setText(byId("other-settings"), otherSettings?.label ?? "");

    // These settings only act on images.
    for (const id of ["patch", "channels", "resolution"]) {
      byId<HTMLInputElement>(id).disabled = data.kind === "examples";
    }
  }

  function decisionField(decision: Decision, source: UserSource): HTMLElement {
    const { name, label, value, alternatives } = decision;
    const select = menu(`decision-${name}`, alternatives, async (choice) => {
      await intake.revise(source, name, choice);
      // After a success this menu is gone; after a refusal it must show what is still in use.
      select.value = value;
    });
    select.value = value;
    return field(label, select);
  }

  session.on("data", show);
}

function mountWaiting(waiting: WaitingModel): void {
  const text = element("span");
  const stop = button("Stop waiting", () => waiting.set(null), { class: "quiet" });
  const line = element("p", { id: "waiting-model", hidden: true }, text, " ", stop);
  byId("data-title").after(line);
  waiting.on("change", () => {
    const { model } = waiting;
    line.hidden = !model;
    if (!model) return;
    const which = isBare(model.saved) ? "that you open next" : "that it was trained on";
    setText(text, `The model in ${model.name} waits for the data ${which}.`);
  });
}

/** Where a model knows these examples better than their file does. */
function overruled({ source, tile, verbatim, preparation }: TrainingData): string | false {
  if (source.origin !== "user" || source.packed.kind !== "examples") return false;
  const { scaling, tile: read } = source.packed;
  if (verbatim) {
    const differs = scaling !== "unit" || read.width !== tile.width || read.order !== tile.order;
    return (
      differs &&
      `The model knows them as its prepared examples of ${tile.width}×${tile.height}, and takes them as they are.`
    );
  }
  return (
    scaling !== "normalise" &&
    preparation.clip !== null &&
    "They are then normalised as the model’s own were."
  );
}

function prepared(data: TrainingData): string {
  const { kind, count, visible, tile, source, preparation } = data;
  const packed = source.origin === "user" ? source.packed : null;
  const isPart = packed?.kind === "examples" && count < packed.count;
  const which = !isPart ? "" : preparation.leading ? "the first " : "a random sample of ";
  const what =
    kind === "images"
      ? `patches of ${tile.width}×${tile.height} pixels`
      : `examples of ${formatCount(visible)} values`;
  const end = subjectOf(data) === "tiles" ? ", such as these:" : ".";
  return `Training uses ${which}${formatCount(count)} ${what}${end}`;
}
