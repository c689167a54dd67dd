/**
 * What Knockdown keeps on an actor. Flags merge objects, expand dotted keys and pass down to unlinked tokens, so each
 * thing kept is a JSON string under a key of its own, and names its actor.
 *
 * Anyone who owns the actor may add to `queue`, `orders` and `outbox`. Only the lead writes the `ledger`, and each
 * revision goes under a new key: a late write from a tab that has lost the lead can overwrite nothing, and the highest
 * revision counts.
 *
 * @import { Json } from "./shared/protocol.js"
 * @import { Entry, Ledger, Letter, Order, Overrides, Standing } from "./stored.js"
 */

import { flagsOf, ID } from "./foundry.js";
import { isSpent, withMark } from "./marks.js";
import { fromFormat1, withLevels } from "./migrate.js";

export const FORMAT = 2;
const MOST_RECEIVED = 40;

/** @type {Standing} */
export const UNHURT = { memory: null, conditions: [], levels: [], due: [], ticking: false, pools: null };

/** @type {Ledger} */
const BLANK = { ...UNHURT, key: "", revision: 0, seq: 0, marks: {}, queue: [], taken: [], history: [], spare: {} };

/**
 * @param {Actor} actor
 * @param {object} value
 */
export const pack = (actor, value) => JSON.stringify({ ...value, v: FORMAT, actor: actor.uuid });

/**
 * @param {unknown} text
 * @returns {any}
 */
export function unpack(text) {
  try {
    return JSON.parse(String(text));
  } catch {
    return null;
  }
}

/** @type {(actor: Actor, texts: unknown[]) => any[]} */
const own = (actor, texts) => texts.map(unpack).filter((value) => value?.actor === actor.uuid);

/** @type {(actor: Actor, part: "ledger" | "queue" | "orders" | "outbox") => any[]} */
const kept = (actor, part) => own(actor, Object.values(flagsOf(actor)?.[part] ?? {})).map(withLevels);

/**
 * The one that counts comes first. Any others are late writes.
 * @param {Actor} actor
 * @returns {Ledger[]}
 */
export const ledgersOf = (actor) =>
  kept(actor, "ledger").sort((a, b) => b.revision - a.revision || (a.key < b.key ? -1 : 1));

/** @type {(a: Entry, b: Entry) => number} */
const inTurn = (a, b) =>
  Number(b.started ?? 0) - Number(a.started ?? 0) || a.seq - b.seq || a.at - b.at || (a.id < b.id ? -1 : 1);

/**
 * What has been queued since the ledger was written.
 * @type {(actor: Actor, ledger: Ledger) => Entry[]}
 */
export const arrivals = (actor, { taken }) =>
  kept(actor, "queue")
    .filter(({ id }) => !taken.includes(`queue.${id}`))
    .sort(inTurn);

/**
 * The ledger, with the new arrivals in its queue. A turn or a delivery that came twice is there once.
 * @param {Actor} actor
 * @returns {Ledger}
 */
export function ledgerOf(actor) {
  const ledger = ledgersOf(actor)[0] ?? { ...BLANK, ...fromFormat1(own(actor, [flagsOf(actor)?.memory])[0]) };
  let { marks, seq, queue, received } = ledger;
  for (const entry of arrivals(actor, ledger)) {
    if (entry.state === "new" && isSpent(marks, entry.turn)) continue;
    if (received?.includes(entry.id)) continue;
    if (entry.delivered) received = [...(received ?? []), entry.id].slice(-MOST_RECEIVED);
    [marks, seq, queue] = [withMark(marks, entry.turn), Math.max(seq, entry.seq), [...queue, entry]];
  }
  return { ...ledger, marks, seq, received, queue: queue.sort(inTurn) };
}

/** @param {Actor} actor */
export const entriesOf = (actor) => ledgerOf(actor).queue;

/**
 * @param {Actor} actor
 * @returns {Order[]}
 */
export function ordersOf(actor) {
  const orders = kept(actor, "orders");
  const taken = (orders.length && ledgersOf(actor)[0]?.taken) || [];
  return orders.filter(({ id }) => !taken.includes(`orders.${id}`)).sort((a, b) => a.at - b.at);
}

/** @type {(actor: Actor) => Letter[]} */
export const outboxOf = (actor) => kept(actor, "outbox");

/**
 * @param {Actor} actor
 * @returns {Overrides}
 */
export const overridesOf = (actor) => ({ ignored: [], added: [], ...unpack(flagsOf(actor)?.overrides) });

/** Left alone, so that going back to an older module loses nothing. @param {Actor} actor */
export const isFromNewerModule = (actor) =>
  [...own(actor, [flagsOf(actor)?.memory]), ...kept(actor, "queue")].some(({ v }) => Number(v) > FORMAT);

/**
 * The part of an actor update that keeps a value, or with null drops it.
 * @param {Actor} actor
 * @param {string} path such as `queue.<id>`
 * @param {object | null} value
 * @returns {Json}
 */
export function keep(actor, path, value) {
  const key = `flags.${ID}.${path}`;
  if (value) return { [key]: pack(actor, value) };
  return game.release.generation >= 14
    ? { [key]: /** @type {any} */ (globalThis)._del }
    : { [key.replace(/[^.]+$/, "-=$&")]: null };
}

/**
 * Marked as ours, so that it is never taken for a blow. Flags alone redraw no sheet that someone may be typing in.
 * @param {Actor} actor
 * @param {Json} update
 */
export const write = (actor, update) =>
  actor.update(
    update,
    /** @type {any} */ ({ [ID]: true, render: Object.keys(update).some((key) => !key.startsWith("flags.")) }),
  );
