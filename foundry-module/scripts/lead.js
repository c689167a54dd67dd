/**
 * Which tab drains the queues: of the active GM's, the one that last claimed the lead. Claims go through a world
 * setting, so every client sees them in one order.
 */

import { guarded, ID } from "./foundry.js";

const CHANNEL = `module.${ID}`;
const WATCH_MS = 1500;
const TAB = foundry.utils.randomID();

const claimant = () => game.settings.get(ID, "lead").split(":");

export const isLead = () => game.user.isActiveGM && claimant()[1] === TAB;

const claim = guarded(() => game.user.isActiveGM && game.settings.set(ID, "lead", `${game.user.id}:${TAB}`));

export function contendForLead() {
  claim();
  Hooks.on("userConnected", () => claimant()[0] !== game.user.id && claim());

  // Foundry does not say when one of a user's two tabs closes. A hidden tab's timers crawl, but it still answers.
  let unanswered = 0;
  game.socket.on(CHANNEL, (/** @type {string} */ message) => {
    if (message === "lead?" && isLead()) game.socket.emit(CHANNEL, "lead!");
    if (message === "lead!") unanswered = 0;
  });
  setInterval(() => {
    if (!game.user.isActiveGM || isLead()) unanswered = 0;
    else if (++unanswered > 2) claim();
    else game.socket.emit(CHANNEL, "lead?");
  }, WATCH_MS);
}
