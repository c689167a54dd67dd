/**
 * Damage in the game system's dialog may be that of an attack which has had its damage. Whoever applies it is asked,
 * on their own client and before any HP change, so the answer needs neither the rules nor a GM.
 * @import { Entry } from "../stored.js"
 * @typedef {Entry["dialog"] | "same" | "unanswered"} Placing what the damage's entry is to say, or why it is not applied
 */

import { ledgerOf } from "../flags.js";
import { runsAttacks } from "../settings.js";
import { askIfSameBlow } from "../ui/same-blow.js";
import { awaitsDamage, lastStruck, mayBeBy } from "./applied.js";
import { letters } from "./outbox.js";

/**
 * For damage that a dialog is about to apply. Only a question makes it a promise.
 * @param {Actor} actor
 * @param {string | undefined} rolledBy an actor's id
 * @param {string} amount such as `7 HP`
 * @returns {Placing | Promise<Placing>}
 */
export function placeDamage(actor, rolledBy, amount) {
  if (!runsAttacks()) return undefined;
  const ledger = ledgerOf(actor);
  const coming = letters().flatMap(({ to, hit }) => (to === actor.uuid && hit) || []);
  const isAwaited = [...ledger.queue.filter(awaitsDamage), ...coming].some((each) => mayBeBy(each, rolledBy));
  const struck = isAwaited ? undefined : lastStruck(ledger, Date.now(), rolledBy);
  if (!struck) return { rolledBy };
  // Hits that have been applied, but have not yet joined their burst.
  const unjoined = ledger.queue.filter(({ dialog }) => dialog && !dialog.apart && mayBeBy(struck, dialog.rolledBy));
  const restarted = unjoined.findLastIndex(({ dialog }) => dialog?.replaces === struck.id);
  const expected = (restarted < 0 ? struck.struck?.toApply : struck.struck?.hits) ?? 0;
  if (unjoined.slice(Math.max(0, restarted)).flatMap(({ events }) => events).length < expected) return { rolledBy };
  return askIfSameBlow(actor, struck, amount).then((verdict) => {
    if (verdict === "instead") return { rolledBy, replaces: struck.id };
    return verdict === "another" ? { rolledBy, apart: true } : (verdict ?? "unanswered");
  });
}
