/**
 * Entries, and the ways that they move on.
 * @import { Happening, Pools } from "./hosts/host.js"
 * @import { Chores, Entry, Switches } from "./stored.js"
 * @typedef {Happening & Partial<Pick<Entry, Known>>} News
 * @typedef {"id" | "at" | "turn" | "edits" | "clears" | "dropped" | "attack" | "ahead" | "blind" | "delivered" | "chores"} Known
 */

import { ledgerOf } from "./flags.js";
import { isHidden } from "./foundry.js";
import { host } from "./hosts/host.js";
import { plus, together } from "./pools.js";
import { TURN_EVENTS } from "./shared/protocol.js";

const CLOCK = new Set([...TURN_EVENTS, "time"]);

/** @type {Chores} */
export const JUST_THE_CARD = { on: [], off: [], card: true };

/** This client's entries may still be on their way, and so be missing from the queue. */
let lastSeq = 0;

/**
 * @param {Actor} actor
 * @param {News} news
 * @param {Pools} [after]
 * @returns {Entry}
 */
export function newEntry(actor, { events, dice = {}, quiet, ...rest }, after) {
  const id = rest.id ?? foundry.utils.randomID();
  const before = (rest.resync && after) || host.pools(actor);
  lastSeq = Math.max(lastSeq, ledgerOf(actor).seq) + 1;
  return {
    ...rest,
    id,
    seq: lastSeq,
    at: rest.at ?? Date.now(),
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
 * Carries statuses that the GM switched by hand, when there is no other entry to bring them.
 * @type {(actor: Actor, edits: Switches | undefined, seq: number, pools: Pools) => Entry[]}
 */
export const editsAlone = (actor, edits, seq, pools) =>
  edits ? [{ ...newEntry(actor, { events: [], edits }), seq, before: pools, after: pools }] : [];

/** @param {Entry} entry */
export const isClosed = ({ state }) => state === "resolved" || state === "undone" || state === "discarded";

/** Turns and time, or no event at all. @param {Entry} entry */
export const isClock = ({ events, clears }) => !clears && events.every(({ kind }) => CLOCK.has(kind));

/** To be put to the rules afresh. @type {(entry: Entry, changes?: Partial<Entry>) => Entry} */
export const again = (entry, changes = {}) => ({
  ...entry,
  state: "new",
  at: Date.now(),
  result: undefined,
  error: undefined,
  refund: undefined,
  accepted: false,
  ...changes,
});

/** Given up. Its card, if it has one, says so. @type {(entry: Entry, state: "undone" | "discarded") => Entry} */
export const givenUp = (entry, state) => ({
  ...entry,
  state,
  result: undefined,
  error: undefined,
  refund: undefined,
  chores: entry.carded || entry.source ? { ...JUST_THE_CARD, card: Boolean(entry.carded) } : undefined,
});

/** As it would have been recorded had this change come before it. @type {(entry: Entry, change: Pools) => Entry} */
export const shifted = (entry, change) => ({
  ...entry,
  before: plus(entry.before, change),
  after: plus(entry.after, change),
  shift: together(entry.shift ?? {}, change),
});
