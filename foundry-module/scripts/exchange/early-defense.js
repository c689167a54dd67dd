/**
 * A defense that is rolled on the sheet while a card still asks whom the hit strikes. It waits in the defender's outbox,
 * and counts only if the hit is given to them.
 * @import { EarlyDefense, Hit, Letter } from "../stored.js"
 */

import { outboxOf, unpack } from "../flags.js";
import { flagsOf, messageAt } from "../foundry.js";
import { SOON_MS } from "./applied.js";
import { awaitsDefense, withSheetDefense } from "./attack.js";
import { letters } from "./outbox.js";

/** @type {(message?: ChatMessage) => Pick<Letter, "actor" | "hit" | "among">[]} */
function aimingOn(message) {
  const card = unpack(flagsOf(message)?.card);
  return card?.state === "aiming" ? [card] : [];
}

/** @type {(actor: Actor, id: string) => EarlyDefense | undefined} */
const defenseAgainst = (actor, id) => outboxOf(actor).find(({ defense }) => defense?.against === id)?.defense;

/** The latest, since a card that nobody needed may have been left open. @type {(actor: Actor) => Hit | undefined} */
export function hitThatMayBeOn(actor) {
  const messages = /** @type {ChatMessage[]} */ (game.messages.contents);
  const recent = messages.filter(({ timestamp }) => Date.now() - Number(timestamp) < SOON_MS);
  const unaimed = [...recent.flatMap(aimingOn), ...letters().filter(({ to }) => !to)];
  return unaimed.findLast(
    ({ actor: attacker, hit, among = [] }) =>
      hit &&
      attacker !== actor.uuid &&
      (!among.length || among.includes(actor.uuid)) &&
      awaitsDefense(hit) &&
      !defenseAgainst(actor, hit.id),
  )?.hit;
}

/** @param {string} id a hit's */
export const asksWhom = (id) => aimingOn(messageAt(id)).length > 0;

/** The target's turn is taken as it was before that defense was counted in it. @type {(target: Actor, hit: Hit) => Hit} */
export function withEarlyDefense(target, hit) {
  const defense = defenseAgainst(target, hit.id);
  if (!defense) return hit;
  const events = hit.events.map((event) => ({ ...event, ...defense.before }));
  return { ...hit, events, ...withSheetDefense(target, hit, defense) };
}
