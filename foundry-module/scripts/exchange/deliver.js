/**
 * The lead takes what one actor sends to another. It adds to the receiver first and tidies the sender after, and the
 * receiver remembers what it has had: so a delivery that is cut short is made again, and counts once.
 * @import { News } from "../entry.js"
 * @import { Chores, Entry, Hit, Letter, Sent } from "../stored.js"
 */

import { JUST_THE_CARD } from "../entry.js";
import { keep, ledgerOf, write } from "../flags.js";
import { actorAt, knownActors } from "../foundry.js";
import { host } from "../hosts/host.js";
import { isLead, mustLead } from "../lead.js";
import { withPools } from "../pools.js";
import { enqueue, order } from "../queue.js";
import { askForTarget, dropQuestion } from "../ui/aiming.js";
import { asksWhom, withEarlyDefense } from "./early-defense.js";
import { letters } from "./outbox.js";

/** @returns {Promise<boolean>} whether there was one */
export async function deliverOneLetter() {
  const letter = isLead() ? letters().find((each) => !isWaiting(each)) : undefined;
  const sender = letter && actorAt(String(letter.actor));
  if (!sender) return false;
  await deliver(sender, letter);
  mustLead();
  if (!(await write(sender, keep(sender, `outbox.${letter.id}`, null)))) throw new Error("A letter was not removed.");
  return true;
}

/** @type {(sender: Actor, letter: Letter) => Promise<unknown>} */
async function deliver(sender, { at, to, among, hit, order, drops, defense }) {
  if (defense) return; // a hit has taken it, or none is left that could
  const target = to ? actorAt(to) : null;
  if (order) return target && write(target, keep(target, `orders.${order.id}`, order));
  // Two people may have named two targets for one hit.
  const id = hit?.id ?? String(drops);
  if (isDelivered(id)) return;
  if (!hit) return dropQuestion(id);
  if (!target || host.unsupported(target)) return askForTarget(sender, hit, among ?? []);
  return receive(target, { ...(await withEarlyDefense(target, hit)), at, chores: JUST_THE_CARD });
}

/** @type {(actor: Actor, id: string) => boolean} */
const hasReceived = (actor, id) => Boolean(ledgerOf(actor).received?.includes(id));

/** @param {string} id a hit's */
const isDelivered = (id) => knownActors().some((actor) => hasReceived(actor, id));

/** @param {Letter} letter */
const isWaiting = ({ defense }) => defense?.against.some((id) => asksWhom(id) && !isDelivered(id));

/**
 * After any write to the pools that is under way, since the entry records them.
 * @type {(actor: Actor, news: News & Pick<Hit, "id">) => Promise<void>}
 */
const receive = (actor, news) =>
  withPools(actor, async () => {
    mustLead();
    if (!hasReceived(actor, news.id)) await enqueue(actor, { ...news, delivered: true });
  });

/**
 * Delivers what a result sends to others, such as the attacker's fumble after a critical parry, and takes back what it
 * no longer sends.
 * @type {(entry: Entry, chores: Chores) => Promise<void>}
 */
export async function sendOn({ state, sent = [], quiet, blind }, { send = [], recall = [] }) {
  for (const { id, to } of state === "undone" || state === "discarded" ? sent : recall) {
    const actor = actorAt(to);
    mustLead();
    if (actor) await order(actor, "undo", id);
  }
  for (const { id, to, event } of send) {
    const actor = actorAt(to);
    if (actor) await receive(actor, { id, events: [event], quiet, blind });
  }
}
