import type { Shape } from "../../lib/types.ts";
import { byId, element } from "../shared/dom.ts";

/** Asks which network a bare θ is from. Null if the user cancels. */
export function askForShape(shapes: Shape[]): Promise<Shape | null> {
  const dialog = byId<HTMLDialogElement>("shape-dialog");
  const select = byId<HTMLSelectElement>("shape");
  select.replaceChildren(
    ...shapes.map(({ visible, hidden }) =>
      element("option", {}, `${visible} inputs, ${hidden} hidden units`),
    ),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = () => resolve(dialog.returnValue ? shapes[select.selectedIndex] : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}
