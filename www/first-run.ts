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
  if (own && (await keeper.restore(own)) === "opened") {
    // A slider may have moved after the last write.
    const { settings } = link;
    await session.change({ ...penaltiesOf(settings), optimizer: settings.optimizer });
    return;
  }

  // The user may start a run while the storage is being read.
  const vacant = () => !session.run && !session.isOpening;
  if (link.explicit && vacant()) void followLink(session, link);
  const last = (await listRuns().catch(() => [])).find(({ current }) => current);
  if (link.explicit && last) {
    const open = { label: "Open it", act: () => void reopen(keeper, last.id) };
    offer("kept", `This run follows the link. An earlier one is stored: ${last.title}.`, open);
  }
  if (link.explicit) return;
  if (last && vacant()) await keeper.restore(last.id);
  if (vacant()) await followLink(session, link);
}
