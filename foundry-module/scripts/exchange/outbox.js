/**
 * A player cannot write to another's actor. So an attack, or an answer on another's card, is a letter left on the
 * sender's own actor, where it survives a reload and waits for the lead to deliver it.
 * @import { Json } from "../shared/protocol.js"
 * @import { Hit, Letter, Order } from "../stored.js"
 */

import { keep, outboxOf, write } from "../flags.js";
import { knownActors } from "../foundry.js";
import { host } from "../hosts/host.js";
import { newOrder } from "../queue.js";

/** @type {(sender: Actor, letter: Omit<Letter, "id" | "at">) => Promise<unknown>} */
export function post(sender, letter) {
  const id = foundry.utils.randomID();
  return write(sender, keep(sender, `outbox.${id}`, { ...letter, id, at: Date.now() }));
}

/**
 * The target's turn is read now, before any defense that is rolled against this very hit has been counted in it.
 * @type {(attacker: Actor, hit: Hit, target: Actor) => Promise<unknown>}
 */
export function postHit(attacker, hit, target) {
  const events = hit.events.map((event) => ({ ...event, ...host.defending?.(target) }));
  return post(attacker, { hit: { ...hit, events }, to: target.uuid });
}

/** @type {(sender: Actor, to: string, type: Order["type"], entry: string, data: Json) => Promise<unknown>} */
export const postOrder = (sender, to, type, entry, data) =>
  post(sender, { to, order: { ...newOrder(type, entry, data), from: sender.uuid } });

/** All that are on their way. Attacks come first, since the others may answer one. @returns {Letter[]} */
export const letters = () =>
  knownActors()
    .flatMap(outboxOf)
    .sort((a, b) => Number(Boolean(a.order ?? a.defense)) - Number(Boolean(b.order ?? b.defense)) || a.at - b.at);
