/** Puts the page together. */

import digitCredits from "../data/digits/CREDITS.md?url";
import sceneCredits from "../data/scenes/CREDITS.md?url";
import wordCredits from "../data/words/CREDITS.md?url";
import { defaultPace, readAddress, syncAddress } from "./address-bar.ts";
import { mountMeasures } from "./controls/measures.ts";
import { mountProblems } from "./controls/problems.ts";
import { mountReadouts } from "./controls/readouts.ts";
import { mountSettings } from "./controls/settings.ts";
import { mountTransport } from "./controls/transport.ts";
import { mountAdvice } from "./figures/advice.ts";
import { mountCurve } from "./figures/curve.ts";
import { mountFilters } from "./figures/filters.ts";
import { mountLegend } from "./figures/legend.ts";
import { mountPin } from "./figures/pinned.ts";
import { mountDataPanel } from "./files/data-panel.ts";
import { mountExports } from "./files/exports.ts";
import { onFiles } from "./files/gestures.ts";
import { Intake } from "./files/intake.ts";
import { WaitingModel } from "./files/waiting-model.ts";
import { followAddress, openFirstRun } from "./first-run.ts";
import { keepOffline } from "./offline/index.ts";
import { BROWSER } from "./run/browser.ts";
import { Session } from "./run/session.ts";
import { byId } from "./shared/dom.ts";
import { Autosave } from "./storage/autosave.ts";
import { mountStoragePanel } from "./storage/panel.ts";
import { mountViews, showCheck } from "./views/index.ts";
import { Inspector } from "./views/inspector/client.ts";
import { mountUnitCard } from "./views/unit-card.ts";

byId("stalled").remove();

const link = readAddress();
const session = new Session(BROWSER, link.settings, link.pace ?? defaultPace());
const inspector = new Inspector(session);

mountSettings(session);
mountTransport(session);
mountReadouts(session);
mountMeasures(session);
mountProblems(session);
mountAdvice(session);
mountFilters(session);
mountUnitCard(session, inspector);
const pin = mountPin(session);
mountCurve(session, pin);
mountLegend(session, pin);
void keepOffline(session);

if (link.embed) {
  document.documentElement.classList.add("embed");
  syncAddress(session, true, () => undefined);
  void session.startLink(link.settings);
} else {
  const autosave = new Autosave(session);
  const writeAddress = syncAddress(
    session,
    false,
    () => autosave.storedRun,
    (to) => followAddress(session, autosave, to),
  );
  autosave.on("slot", writeAddress);
  void openFirstRun(session, autosave, link);

  const waiting = new WaitingModel(session);
  const intake = new Intake(session, waiting, showCheck);
  onFiles((files) => void intake.read(files, {}, true));
  mountDataPanel(session, intake, waiting);
  mountExports(session);
  mountStoragePanel(autosave, waiting);
  mountViews(session, inspector);
  byId<HTMLAnchorElement>("scene-credits").href = sceneCredits;
  byId<HTMLAnchorElement>("digit-credits").href = digitCredits;
  byId<HTMLAnchorElement>("word-credits").href = wordCredits;
}
