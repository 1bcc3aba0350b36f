/** What the page shows when it opens: the run that this tab had, the link's, or the last one. */

import { followLink, storedRunOfTab } from "./address-bar.ts";
import type { ParsedLink } from "./link.ts";
import { penaltiesOf } from "./run/comparisons.ts";
import type { LiveSession } from "./run/live-session.ts";
import { offer } from "./shared/notices.ts";
import type { Keeper } from "./storage/keeper.ts";
import { reopen } from "./storage/panel.ts";
import { listRuns } from "./storage/shelf.ts";

export async function openFirstRun(session: LiveSession, keeper: Keeper, link: ParsedLink) {
  const own = storedRunOfTab();
  if (own && (await keeper.restore(own))) {
    // A slider may have moved after the last write.
    const { settings } = link;
    await session.change({ ...penaltiesOf(settings), optimizer: settings.optimizer });
    return;
  }

  const following = link.explicit ? followLink(session, link) : null;
  const last = (await listRuns().catch(() => [])).find(({ current }) => current);
  if (following && last) {
    const open = { label: "Open it", act: () => void reopen(keeper, last.id) };
    offer("kept", `This run follows the link. An earlier one is stored: ${last.title}.`, open);
  }
  if (following || (last && (await keeper.restore(last.id)))) return;
  // The user may have started a run in the meantime.
  if (!session.run && !session.isOpening) await followLink(session, link);
}
