/**
 * A defense that is rolled on the sheet while a card still asks whom the hit strikes. It waits in the defender's outbox,
 * and answers the first of those hits that is given to them.
 * @import { Hit, Letter } from "../stored.js"
 */

import { keep, outboxOf, unpack, write } from "../flags.js";
import { flagsOf, messageAt } from "../foundry.js";
import { SOON_MS } from "./applied.js";
import { awaitsDefense, withSheetDefense } from "./attack.js";
import { letters } from "./outbox.js";

/** @type {(message?: ChatMessage) => Pick<Letter, "actor" | "hit" | "among">[]} */
function aimingOn(message) {
  const card = unpack(flagsOf(message)?.card);
  return card?.state === "aiming" ? [card] : [];
}

/** @param {string} id a hit's */
export const asksWhom = (id) => aimingOn(messageAt(id)).length > 0;

/** Only recent ones, since a card that nobody needed may have been left open. @type {(actor: Actor) => Hit[]} */
export function hitsThatMayBeOn({ uuid }) {
  const messages = /** @type {ChatMessage[]} */ (game.messages.contents);
  const recent = messages.filter(({ timestamp }) => Date.now() - Number(timestamp) < SOON_MS);
  const hits = [...recent.flatMap(aimingOn), ...letters().filter(({ to }) => !to)].flatMap(
    ({ actor, hit, among = [] }) => (hit && actor !== uuid && (!among.length || among.includes(uuid)) ? hit : []),
  );
  return [...new Map(hits.filter(awaitsDefense).map((hit) => [hit.id, hit])).values()];
}

/** Those that may answer any of these hits, oldest first. @type {(actor: Actor, hits: Hit[]) => Letter[]} */
export const keptFor = (actor, hits) =>
  outboxOf(actor)
    .filter(({ defense }) => hits.some(({ id }) => defense?.against.includes(id)))
    .sort((a, b) => a.at - b.at);

/**
 * The defense is first bound to this hit alone, so that a delivery that is cut short uses it for no other. The target's
 * turn is taken as it was before that defense was counted in it.
 * @type {(target: Actor, hit: Hit) => Promise<Hit>}
 */
export async function withEarlyDefense(target, hit) {
  const [letter] = keptFor(target, [hit]);
  if (!letter?.defense) return hit;
  const defense = { ...letter.defense, against: [hit.id] };
  await write(target, keep(target, `outbox.${letter.id}`, { ...letter, defense }));
  const events = hit.events.map((event) => ({ ...event, ...defense.before }));
  return { ...hit, events, ...withSheetDefense(target, hit, defense) };
}
