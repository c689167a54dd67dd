/**
 * Which tab drains the queues: of the active GM's, the one that last claimed the lead. Claims go through a world
 * setting, so every client sees them in one order.
 */

import { CHANNEL, guarded, ID } from "./foundry.js";
import { watchRelay } from "./relay.js";
import { call, canLead, followLead, footing, leadFooting } from "./service.js";

const WATCH_MS = 1500;
const ANSWER_MS = 400;
export const TAB = foundry.utils.randomID();

const claimant = () => game.settings.get(ID, "lead").split(":");

export const isLead = () => game.user.isActiveGM && claimant()[1] === TAB;

/** Called before each write. A claim is heard before the answer to any later write, so only one can be late. */
export function mustLead() {
  if (!isLead()) throw new Error("Another tab has taken the lead.");
}

const claim = guarded(() => game.user.isActiveGM && game.settings.set(ID, "lead", `${game.user.id}:${TAB}`));

let offered = false;
let leadIsWorking = false;

/** The tab that leads is another, and has no rules. */
export const leadIsCutOff = () => leadFooting === "cut off";

/**
 * A new tab offers only if it can have rules of its own: a GM's tablet may never do. It leaves the work to another tab
 * of this GM's that is doing it; after a reload, none answers.
 */
export function offerToLead() {
  if (offered || !canLead()) return;
  offered = true;
  game.socket.emit(CHANNEL, "lead?");
  if (claimant()[0] !== game.user.id) return claim();
  leadIsWorking = false;
  setTimeout(() => leadIsWorking || isLead() || claim(), ANSWER_MS);
}

/** The lead tells the other tabs how it stands with the rules. */
export const announce = () => isLead() && game.socket.emit(CHANNEL, { lead: footing() });

export function watchLead() {
  Hooks.on("userConnected", () => claimant()[0] !== game.user.id && claim());
  watchRelay(isLead, call);

  // Foundry does not say when one of a user's two tabs closes. A hidden tab's timers crawl, but it still answers.
  let [misses, silences] = [0, 0];
  game.socket.on(CHANNEL, (/** @type {any} */ message) => {
    if (message === "lead?") announce();
    if (!message?.lead || isLead()) return;
    leadIsWorking = message.lead !== "cut off";
    silences = 0;
    if (leadIsWorking || !canLead()) misses = 0;
    followLead(false, message.lead);
  });
  setInterval(() => {
    if (isLead()) misses = silences = 0;
    else if (++misses > 2 && game.user.isActiveGM) claim();
    else game.socket.emit(CHANNEL, "lead?");
    followLead(isLead(), isLead() || ++silences > 3 ? null : leadFooting);
  }, WATCH_MS);
}
