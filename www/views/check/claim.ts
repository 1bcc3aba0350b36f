/** Sends a workspace to the checker, wherever on the page it was dropped. */

import type { Session } from "../../session.ts";
import { reveal } from "../navigation.ts";
import { withChecker } from "./checker.ts";

type Receiver = (file: File, openAnyway?: () => void) => void;

let receiver: Receiver | undefined;

/** The view calls this when it is mounted. */
export function receiveWorkspaces(receive: Receiver): void {
  receiver = receive;
}

export function claimWorkspaces(session: Session): void {
  session.interceptFiles(async (files, openAnyway) => {
    // Pictures and tables hold no named variables, and need not be read twice.
    const candidates = files.filter(({ type }) => !/^image\/|^text\/(csv|tab-)/.test(type));
    if (candidates.length === 0) return false;
    // If the checker cannot start, neither can the page's own reader, which will say why.
    const index = await withChecker((checker) => checker.findWorkspace(candidates)).catch(() => -1);
    const workspace = candidates[index];
    if (!workspace) return false;
    await reveal("check");
    receiver?.(workspace, openAnyway);
    return true;
  });
}
