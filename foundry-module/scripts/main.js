/** Wires the module to Foundry's hooks. */

import { api } from "./api.js";
import { deliverLetters, drain, drainAll } from "./drain.js";
import { watchRolls } from "./exchange/rolls.js";
import { combats, flagsOf, guarded, ID, isFighting, notify, t } from "./foundry.js";
import { chooseHost, host } from "./hosts/host.js";
import { BUILT_IN } from "./hosts/index.js";
import { watchLateWrites } from "./late-writes.js";
import { announce, isLead, offerToLead, watchLead } from "./lead.js";
import { captureUpdate } from "./queue.js";
import { connect, followLead } from "./service.js";
import { define, registerSettings } from "./settings.js";
import { knownConditions, registerStatuses, statusOf } from "./status-list.js";
import { isSwitching } from "./statuses.js";
import { catchUpOn, closeEndedCombats, followCombat, followCombats, lookAt } from "./tracker.js";
import { renderAreaCard } from "./ui/area-card.js";
import { rollOn } from "./ui/asking.js";
import { showBadge } from "./ui/badge.js";
import { refreshCards, renderCard } from "./ui/card.js";
import { CheckSetup } from "./ui/check-setup.js";
import { HouseRules } from "./ui/house-rules.js";
import { noteAttacksSet } from "./ui/offer.js";
import { refreshPanel } from "./ui/panel.js";
import { addHudButtons } from "./ui/token-hud.js";
import { addTrackerButton } from "./ui/who-wins.js";
import { passTime, startClocks } from "./world-time.js";

Hooks.once("init", () => {
  offer(api);
  for (const [systemId, builtIn] of Object.entries(BUILT_IN)) api.registerHost(systemId, builtIn);
  Hooks.callAll(`${ID}.registerHosts`, api);
  if (!chooseHost(game.system.id)) return stayIdle();
  registerSettings({ reconnect, statusesChanged: guarded(registerStatuses), leadChanged: catchUp, attacksChanged });
  for (const [key, type] of Object.entries({ houseRules: HouseRules, checkSetup: CheckSetup })) {
    const [name, label, hint] = ["title", "title", "hint"].map((part) => `KNOCKDOWN.${key}.${part}`);
    game.settings.registerMenu(ID, `${key}Menu`, {
      name,
      label,
      hint,
      icon: "fa-solid fa-person-falling",
      type,
      restricted: true,
    });
  }
  host.init?.();
  Hooks.once("setup", guarded(setup));
  Hooks.once("ready", guarded(ready));
});

/** @param {typeof api | undefined} api */
const offer = (api) => Object.assign(game.modules.get(ID) ?? {}, { api });

function stayIdle() {
  offer(undefined);
  define("toldIdle", { config: false, type: Boolean, default: false });
  Hooks.once("ready", async () => {
    if (!game.user.isGM || game.settings.get(ID, "toldIdle")) return;
    notify("warn", t("idle", { system: game.system.title }));
    await game.settings.set(ID, "toldIdle", true);
  });
}

function setup() {
  Hooks.on("preUpdateActor", guarded(captureUpdate));
  Hooks.on("renderChatMessageHTML", guarded(renderCard));
  Hooks.on("renderChatMessageHTML", guarded(renderAreaCard));
  Hooks.on("renderTokenHUD", guarded(addHudButtons));
  Hooks.on("renderCombatTracker", guarded(addTrackerButton));
  Hooks.on("renderPlayers", guarded(showBadge));
  registerStatuses();
  host.setup?.();
  watchRolls();
}

function ready() {
  registerStatuses();
  Hooks.on("updateActor", guarded(onUpdateActor));
  Hooks.on("createActiveEffect", guarded(onCreateEffect));
  for (const hook of /** @type {const} */ (["createActiveEffect", "deleteActiveEffect"])) {
    Hooks.on(
      hook,
      guarded((/** @type {ActiveEffect} */ { parent }) => refreshPanel(parent)),
    );
  }
  Hooks.on(
    "updateCombat",
    guarded((combat, _changed, _options, userId) => {
      const last = lookAt(combat);
      return (game.user.isActiveGM || userId === game.user.id) && followCombat(combat, last);
    }),
  );
  for (const hook of /** @type {const} */ (["createCombatant", "deleteCombatant"])) {
    // Foundry sorts the turns again only after these hooks.
    Hooks.on(hook, () => void setTimeout(guarded(followAll)));
  }
  Hooks.on(
    "deleteChatMessage",
    guarded((message) => flagsOf(message) && drainAll()),
  );
  Hooks.on(
    "deleteCombat",
    guarded((combat) => game.user.isActiveGM && closeEndedCombats(combat)),
  );
  Hooks.on(
    "updateWorldTime",
    guarded((_now, elapsed) => isLead() && passTime(elapsed)),
  );
  if (game.user.isGM) {
    watchLead();
    reconnect();
    watchLateWrites();
  }
  return followAll();
}

/** @type {(actor: Actor, changed: object) => Promise<void>} */
async function onUpdateActor(actor, changed) {
  if (!flagsOf(changed)) return;
  if (flagsOf(changed)?.outbox) deliverLetters();
  drain(actor);
  guarded(rollOn)(actor);
  refreshCards(actor);
  refreshPanel(actor);
  if (isLead()) await catchUpOn(actor);
}

/** @param {ActiveEffect} effect */
async function onCreateEffect({ parent: actor, statuses }) {
  if (!(actor instanceof Actor)) return;
  if (flagsOf(actor)) drain(actor);
  const byHand =
    isLead() &&
    !isSwitching(actor) &&
    knownConditions().some(({ id }) => statuses.has(statusOf(id)) && !host.automates(id));
  // In a fight, the next turn takes it up.
  if (byHand && !isFighting(actor)) await startClocks(actor);
}

function reconnect() {
  if (!game.user.isGM) return;
  connect(() => {
    showBadge();
    offerToLead();
    announce();
    drainAll();
  });
}

const attacksChanged = guarded(() => {
  showBadge();
  return noteAttacksSet();
});

// Not the lead alone: a turn must not go missing while the lead is changing hands. Doubles are dropped later.
const followAll = () => (game.user.isActiveGM ? followCombats() : combats().map(lookAt));

/** A new lead picks up whatever happened while there was none. */
const catchUp = guarded(async () => {
  if (!game.user.isGM) return;
  // Another that has just claimed the lead will say how it stands.
  followLead(isLead(), null);
  if (!isLead()) return;
  drainAll();
  await Promise.all([followCombats(), closeEndedCombats()]);
});
