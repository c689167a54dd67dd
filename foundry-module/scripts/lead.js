/**
 * Which tab drains the queues: of the active GM's, the one that last claimed the lead. Claims go through a world
 * setting, so every client sees them in one order.
 */

import { guarded, ID } from "./foundry.js";
import { isReady } from "./service.js";

const CHANNEL = `module.${ID}`;
const WATCH_MS = 1500;
const HANDOVER_MS = 750;
const TAB = foundry.utils.randomID();

const claimant = () => game.settings.get(ID, "lead").split(":");

export const isLead = () => game.user.isActiveGM && claimant()[1] === TAB;

/** Settles once the last lead has had time to hear of our claim, and to finish the write that it was making. */
export let handedOver = Promise.resolve();

const claim = guarded(() => {
  if (!game.user.isActiveGM) return;
  const pause = claimant()[1] ? HANDOVER_MS : 0;
  const claimed = game.settings.set(ID, "lead", `${game.user.id}:${TAB}`);
  handedOver = new Promise((done) => claimed.finally(() => setTimeout(done, pause)).catch(() => {}));
  return claimed;
});

let offered = false;
/** The tab that leads, if it is another, cannot reach the service. */
export let leadIsCutOff = false;

/** A new tab takes the lead only once it has reached the service: a GM's tablet may never do. */
export function offerToLead() {
  if (offered || !isReady()) return;
  offered = true;
  claim();
}

/** @param {() => void} onChange */
export function watchLead(onChange) {
  Hooks.on("userConnected", () => claimant()[0] !== game.user.id && claim());

  // Foundry does not say when one of a user's two tabs closes. A hidden tab's timers crawl, but it still answers.
  let misses = 0;
  game.socket.on(CHANNEL, (/** @type {string} */ message) => {
    if (message === "lead?" && isLead()) game.socket.emit(CHANNEL, isReady() ? "ready" : "cut off");
    if (message === "lead?") return;
    if (message === "ready" || !isReady()) misses = 0;
    if (leadIsCutOff === (message === "cut off")) return;
    leadIsCutOff = !leadIsCutOff;
    onChange();
  });
  setInterval(() => {
    if (isLead()) misses = 0;
    else if (++misses > 2 && game.user.isActiveGM) claim();
    else game.socket.emit(CHANNEL, "lead?");
  }, WATCH_MS);
}
