/** Shows the GM, under the list of players, whether the service is there. */

import { t } from "../foundry.js";
import { isLead, leadIsCutOff } from "../lead.js";
import { client, isReady } from "../service.js";
import { button } from "../shared/dom.js";
import { CheckSetup } from "./check-setup.js";
import { attacksOffer } from "./offer.js";

export function showBadge() {
  if (!game.user.isGM) return;
  const working = leadIsCutOff && !isLead() ? "leadCutOff" : "connected";
  const status = isReady() ? working : client && client.status !== "connected" ? client.status : "connecting";
  const open = () => new CheckSetup().render({ force: true });
  for (const old of document.querySelectorAll(".kd-badge, .kd-attacks-offer")) old.remove();
  const attributes = { class: `knockdown kd-badge kd-${status}`, title: t("checkSetup.title") };
  const badge = button(t(`badge.${status}`), open, attributes);
  document.querySelector("#players")?.append(attacksOffer() ?? "", badge);
}
