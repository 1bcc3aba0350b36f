/** The three ways to hand files to the page: drop, pick and paste. */

import { messageOf } from "../../lib/format.ts";
import { byId } from "../shared/dom.ts";
import { warn } from "../shared/notices.ts";
import { droppedFiles } from "./dropped-files.ts";

/** Milliseconds without a `dragover` after which the drag has left. `dragleave` also fires between elements. */
const DRAG_TIMEOUT = 400;

export function onFiles(receive: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>("files");
  const take = (list?: FileList | null) => list?.length && receive([...list]);

  byId("pick-files").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take(input.files);
    // Choosing the same file again must count as a change.
    input.value = "";
  });
  addEventListener("paste", (event) => take(event.clipboardData?.files));

  let timer: ReturnType<typeof setTimeout> | undefined;
  const unmark = () => document.body.classList.remove("dropping");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
    clearTimeout(timer);
    timer = setTimeout(unmark, DRAG_TIMEOUT);
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    unmark();
    droppedFiles(event.dataTransfer).then(receive, (error) => warn("files", messageOf(error)));
  });
}
