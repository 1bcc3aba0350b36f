/** Puts the page together. */

import digitCredits from "../data/digits/CREDITS.md?url";
import sceneCredits from "../data/scenes/CREDITS.md?url";
import { defaultPace, followLink, readAddress, syncAddress } from "./address-bar.ts";
import { mountReadouts } from "./controls/readouts.ts";
import { mountSettings } from "./controls/settings.ts";
import { mountTransport } from "./controls/transport.ts";
import { mountCurve } from "./figures/curve.ts";
import { mountFilters } from "./figures/filters.ts";
import { mountLegend } from "./figures/legend.ts";
import { mountPinned } from "./figures/pinned.ts";
import { mountDataPanel } from "./files/data-panel.ts";
import { mountExports } from "./files/exports.ts";
import { onFiles } from "./files/gestures.ts";
import { Intake } from "./files/intake.ts";
import { openFirstRun } from "./first-run.ts";
import { keepOffline } from "./offline/index.ts";
import { LiveSession } from "./run/live-session.ts";
import { byId } from "./shared/dom.ts";
import { Keeper } from "./storage/keeper.ts";
import { mountStoragePanel } from "./storage/panel.ts";
import { mountViews } from "./views/index.ts";

byId("stalled").remove();

const link = readAddress();
const session = new LiveSession(link.settings, link.pace ?? defaultPace());

mountSettings(session);
mountTransport(session);
mountReadouts(session);
mountFilters(session);
mountCurve(session);
mountLegend(session);
mountPinned(session);
keepOffline(session, link.embed);

if (link.embed) {
  document.documentElement.classList.add("embed");
  syncAddress(session, true, () => undefined);
  void followLink(session, link);
} else {
  const keeper = new Keeper(session);
  const writeAddress = syncAddress(session, false, () => keeper.storedRun);
  keeper.on("slot", writeAddress);
  void openFirstRun(session, keeper, link);

  const intake = new Intake(session);
  onFiles((files) => void intake.receive(files));
  mountDataPanel(session, intake);
  mountExports(session);
  mountStoragePanel(keeper);
  mountViews(session);
  byId<HTMLAnchorElement>("scene-credits").href = sceneCredits;
  byId<HTMLAnchorElement>("digit-credits").href = digitCredits;
}
