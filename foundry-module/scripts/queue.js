/**
 * Adding to an actor's queue. Any client that owns the actor may; only the lead takes from it.
 * @import { Json } from "./shared/protocol.js"
 * @import { News } from "./entry.js"
 * @import { Pools } from "./hosts/host.js"
 * @import { Order } from "./stored.js"
 */

import { newEntry } from "./entry.js";
import { keep, write } from "./flags.js";
import { ID, isTemplate } from "./foundry.js";
import { host } from "./hosts/host.js";
import { waking } from "./turns.js";

/**
 * The part of an actor update that queues these. An actor that sat out quiet turns first learns where the fight stands.
 * @type {(actor: Actor, news: News[], after?: Pools) => Json}
 */
function queued(actor, news, after) {
  const woken = news[0].turn ? [] : waking(actor).map((each) => newEntry(actor, each));
  const entries = [...woken, ...news.map((each) => newEntry(actor, each, after))];
  return Object.assign({}, ...entries.map((entry) => keep(actor, `queue.${entry.id}`, entry)));
}

/**
 * @param {Actor} actor
 * @param {...News} news
 */
export async function enqueue(actor, ...news) {
  if (news.length && !host.unsupported(actor)) await write(actor, queued(actor, news));
}

/**
 * `preUpdateActor`: a blow is queued by the very update that takes the HP, so neither can land without the other.
 * @param {Actor} actor
 * @param {Json} changed
 * @param {Json} options
 */
export function captureUpdate(actor, changed, options) {
  if (options[ID] || !changed.system || actor.pack || host.unsupported(actor)) return;
  const found = host.read(actor, changed);
  if (!found || isTemplate(actor)) return;
  for (const [key, text] of Object.entries(queued(actor, [found.happening], found.after))) {
    foundry.utils.setProperty(changed, key, text);
  }
}

/**
 * Clicks go through the actor too, so they work from any client and survive a reload.
 * @param {Actor} actor
 * @param {Order["type"]} type
 * @param {string} [entry]
 * @param {Json} [data]
 */
export async function order(actor, type, entry, data) {
  const made = newOrder(type, entry, data);
  await write(actor, keep(actor, `orders.${made.id}`, made));
}

/** @type {(type: Order["type"], entry?: string, data?: Json) => Order} */
export function newOrder(type, entry, data) {
  return { id: foundry.utils.randomID(), at: Date.now(), type, entry, data, byPlayer: !game.user.isGM };
}
