/** Offers the GM the setting that runs attacks, above the badge, until they have said yes or no. */

import { ID, t } from "../foundry.js";
import { runsAttacks, tellsOfAttacks } from "../settings.js";
import { button, h, row } from "../shared/dom.js";

const answered = () => game.settings.set(ID, "offeredAttacks", true);
const accept = () => game.settings.set(ID, "attacks", true);

export function attacksOffer() {
  if (!tellsOfAttacks() || runsAttacks() || game.settings.get(ID, "offeredAttacks")) return null;
  return h(
    "div",
    { class: "knockdown kd-stack kd-attacks-offer" },
    h("p", {}, t("offer.attacks")),
    row(button(t("offer.yes"), accept, { class: "kd-primary" }), button(t("offer.no"), answered)),
  );
}

/** Once it has been on, by the offer or among the settings, switching it off brings no new offer. */
export const noteAttacksSet = () => game.user.isActiveGM && runsAttacks() && answered();
