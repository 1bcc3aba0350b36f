/** What the data was taken for: one line, samples, and a menu for each decision. */

import type { Choices, Decision } from "../../lib/files/types.ts";
import { formatCount } from "../../lib/format.ts";
import { field, menu } from "../controls/inputs.ts";
import type { TrainingData } from "../run/messages.ts";
import type { Session } from "../run/session.ts";
import { paintBitmap } from "../shared/canvas.ts";
import { byId, element, setText } from "../shared/dom.ts";
import { type Action, warn } from "../shared/notices.ts";
import type { UserSource } from "../shared/source-handle.ts";
import type { Intake } from "./intake.ts";

type Reading = UserSource["reading"];

export function mountDataPanel(session: Session, intake: Intake): void {
  let otherSettings: Action | undefined;
  byId("other-settings").addEventListener("click", () => otherSettings?.act());

  function show(): void {
    if (!session.run) return;
    const { data, samples } = session.run.setup;
    const reading = data.source.origin === "user" ? data.source.reading : null;
    setText(byId("reading"), `${reading?.description ?? bundled(data)} ${prepared(data)}`);
    paintBitmap(byId("samples"), samples);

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
    const menus = reading?.decisions.map((decision) => decisionField(decision, reading));
    byId("decisions").replaceChildren(...(menus ?? []));
    if (focused) document.getElementById(focused)?.focus();

    otherSettings = data.source.origin === "user" ? intake.otherSettings(data.source) : undefined;
    byId("other-settings").hidden = !otherSettings;
    setText(byId("other-settings"), otherSettings?.label ?? "");

    // These settings only act on images.
    for (const id of ["patch", "channels", "resolution"]) {
      byId<HTMLInputElement>(id).disabled = data.kind === "examples";
    }
  }

  function decisionField(decision: Decision, { files, choices }: Reading): HTMLElement {
    const { name, label, value, alternatives } = decision;
    const select = menu(`decision-${name}`, alternatives, async (choice) => {
      if (files.length > 0) await intake.read(files, withChoice(choices, name, choice));
      else warn("files", "The files were too large to store. Open them again to change this.");
      // After a success this menu is gone; after a refusal it must show what is still in use.
      select.value = value;
    });
    select.value = value;
    return field(label, select);
  }

  session.on("data", show);
}

/** Choices about an array's layout do not carry over to another array, or another kind of content. */
function withChoice(choices: Choices, name: keyof Choices, value: string): Choices {
  if (name === "variable") return { variable: value };
  return { ...(name === "content" ? { variable: choices.variable } : choices), [name]: value };
}

function bundled({ kind }: TrainingData): string {
  return kind === "images" ? "The bundled photographs." : "Handwritten digits from MNIST.";
}

function prepared({ kind, count, visible, tile }: TrainingData): string {
  const what =
    kind === "images"
      ? `patches of ${tile.width}×${tile.height} pixels`
      : `examples of ${formatCount(visible)} values`;
  return `Training uses ${formatCount(count)} ${what}, such as these:`;
}
