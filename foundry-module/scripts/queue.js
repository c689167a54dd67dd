/**
 * Adding to an actor's queue. Any client that owns the actor may; only the lead takes from it.
 * @import { Json } from "./shared/protocol.js"
 * @import { Entry, Order } from "./flags.js"
 * @import { Happening, Pools } from "./hosts/host.js"
 */

import { entriesOf, keep, memoryOf, write } from "./flags.js";
import { ID, isHidden, isTemplate } from "./foundry.js";
import { host } from "./hosts/host.js";

/** This client's entries may still be on their way, and so be missing from the queue. */
let lastSeq = 0;

/**
 * @param {Actor} actor
 * @param {Happening & {turn?: Entry["turn"]}} happening
 * @param {Pools} [after]
 * @returns {Entry}
 */
export function newEntry(actor, { events, dice = {}, quiet, ...rest }, after) {
  const id = foundry.utils.randomID();
  const before = (rest.resync && after) || host.pools(actor);
  lastSeq = Math.max(lastSeq, memoryOf(actor).seq, entriesOf(actor).at(-1)?.seq ?? 0) + 1;
  return {
    ...rest,
    id,
    seq: lastSeq,
    at: Date.now(),
    state: "new",
    events,
    before,
    after: after ?? before,
    given: Object.fromEntries(Object.entries(dice).map(([purpose, roll]) => [`${events[0].id ?? 0}.${purpose}`, roll])),
    seed: id,
    quiet: quiet || isHidden(actor),
  };
}

/**
 * @param {Actor} actor
 * @param {...(Happening & {turn?: Entry["turn"]})} happenings
 */
export async function enqueue(actor, ...happenings) {
  if (host.unsupported(actor) || !happenings.length) return;
  const entries = happenings.map((happening) => newEntry(actor, happening));
  await write(actor, Object.assign({}, ...entries.map((entry) => keep(actor, `queue.${entry.id}`, entry))));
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
  const entry = newEntry(actor, found.happening, found.after);
  for (const [key, text] of Object.entries(keep(actor, `queue.${entry.id}`, entry))) {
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
  const id = foundry.utils.randomID();
  await write(actor, keep(actor, `orders.${id}`, { id, at: Date.now(), type, entry, data }));
}

/** @type {Map<string, Promise<unknown>>} */
const poolWrites = new Map();

/**
 * Runs this client's read-then-write changes to an actor's pools one after another. The first starts at once.
 * @template T
 * @param {Actor} actor
 * @param {() => Promise<T>} change
 * @returns {Promise<T>}
 */
export function withPools(actor, change) {
  const running = poolWrites.get(actor.uuid)?.then(change) ?? change();
  /** @returns {unknown} */
  const forget = () => poolWrites.get(actor.uuid) === settled && poolWrites.delete(actor.uuid);
  /** @type {Promise<unknown>} */
  const settled = running.then(forget, forget);
  poolWrites.set(actor.uuid, settled);
  return running;
}
