/** Shows the GM, under the list of players, which rules are in use, or why none are. */

import { t } from "../foundry.js";
import { leadIsCutOff } from "../lead.js";
import { client, footing, isBorrowing } from "../service.js";
import { button } from "../shared/dom.js";
import { CheckSetup } from "./check-setup.js";
import { attacksOffer } from "./offer.js";

export function showBadge() {
  if (!game.user.isGM) return;
  const [kind, key] = standing();
  const open = () => new CheckSetup().render({ force: true });
  for (const old of document.querySelectorAll(".kd-badge, .kd-attacks-offer")) old.remove();
  const attributes = { class: `knockdown kd-badge kd-${kind}`, title: t("checkSetup.title") };
  const badge = button(t(`badge.${key}`), open, attributes);
  document.querySelector("#players")?.append(attacksOffer() ?? "", badge);
}

/** @returns {[kind: string, key: string]} */
function standing() {
  const now = footing();
  if (leadIsCutOff()) return ["down", "leadCutOff"];
  if (!client || now === "loading") return ["connecting", client?.builtIn ? "loading" : "connecting"];
  if (now !== "cut off") return ["connected", isBorrowing() ? `lead.${now}` : now];
  const { service, builtIn } = client;
  if (service?.status === "connected") return ["down", "protocol"]; // it does not know this game
  if (service && (!builtIn || service.status === "token" || service.status === "protocol")) {
    return ["down", service.status];
  }
  return ["down", builtIn?.status === "blocked" ? "cannotRun" : service ? "neither" : "missing"];
}
