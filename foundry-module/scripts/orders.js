/**
 * Carries out what people have clicked: answers, confirmations, undo and amendments.
 * @import { Json } from "./shared/protocol.js"
 * @import { Decision } from "./commit.js"
 * @import { Entry, Ledger, Order } from "./stored.js"
 */

import { rollerOf, throwerOf } from "./asked.js";
import { again, editsAlone, givenUp, isClock, newEntry } from "./entry.js";
import { askOf, awaitsDefense, purposeOf, withoutOpenChoice, withSheetDefense } from "./exchange/attack.js";
import { takeBack } from "./history.js";
import { host } from "./hosts/host.js";
import { difference } from "./pools.js";
import { isStale } from "./settle.js";

/**
 * An order that has been overtaken, such as a second answer to one roll, decides nothing.
 * @type {(actor: Actor, ledger: Ledger, order: Order) => Decision}
 */
export function obey(actor, ledger, order) {
  const { queue } = ledger;
  if (order.type === "clear") {
    const clearing = newEntry(actor, { events: [], clears: true, dropped: queue.map((entry) => again(entry)) });
    return { entries: [...queue.map((entry) => givenUp(entry, "discarded")), clearing] };
  }
  const queued = queue.find(({ id }) => id === order.entry);
  if (!queued) return corrected(actor, ledger, order);
  if (order.type === "answer" && order.byPlayer && !isTheirs(actor, queued, order)) return {};
  if (order.type === "discard") return discard(actor, queue, queued);
  if (order.type === "undo") {
    const entries = [givenUp(queued, "undone"), ...editsAlone(actor, queued.edits, queued.seq, queued.before)];
    return { entries, change: difference(queued.before, queued.after) };
  }
  const next = order.type === "defend" ? defended(actor, queued, order) : resumed(queued, order);
  return next ? { entries: over(vouchedFor(queue), [...released(actor, queue, queued, order), next]) } : {};
}

/** A player answers only for the actor whose roll it is. @type {(actor: Actor, entry: Entry, order: Order) => boolean} */
function isTheirs(actor, entry, { from = actor.uuid }) {
  const thrower = throwerOf(actor, entry, askOf(entry));
  return thrower?.uuid === from && rollerOf(thrower) !== "gm";
}

/** @type {(actor: Actor, entry: Entry, order: Order) => Entry | undefined} */
function defended(actor, entry, { data = {} }) {
  if (!awaitsDefense(entry)) return undefined;
  return again(entry, { given: withoutOpenChoice(entry.given), ...withSheetDefense(actor, entry, data) });
}

/** The changed entries, and the rest of them as they are. @type {(all: Entry[], changed: Entry[]) => Entry[]} */
const over = (all, changed) => [...new Map([...all, ...changed].map((entry) => [entry.id, entry])).values()];

/** An entry with no events has the rules look at the sheet as it is. @param {Actor} actor */
const freshLook = (actor) => newEntry(actor, { events: [] });

/** Someone is attending to this queue, so nothing in it counts as having waited long. @param {Entry[]} queue */
const vouchedFor = (queue) => queue.map((entry) => ({ ...entry, at: Date.now() }));

/**
 * Mending what had one entry refused mends the others like it. They come late, so the sheet is read again after them.
 * @type {(actor: Actor, queue: Entry[], chosen: Entry, order: Order) => Entry[]}
 */
function released(actor, queue, chosen, order) {
  if (chosen.state !== "refused") return [];
  const alike = order.type === "confirm" ? queue.filter(({ error }) => error === chosen.error) : [];
  return [...alike.map((entry) => again(entry)), freshLook(actor)];
}

/** @type {(entry: Entry, order: Order) => Entry | undefined} */
function resumed(entry, { id, type, data = {} }) {
  if (type === "confirm") {
    if (entry.state === "new") return undefined; // a second click, which must not cancel the first
    return again(entry, {
      confirmed: entry.confirmed || entry.state === "deadly",
      accepted: entry.state === "proposed",
    });
  }
  if (type === "answer") {
    const asked = entry.result?.status === "waiting" && entry.result.ask.key === data.key;
    return asked ? again(entry, { given: { ...entry.given, [data.key]: data.answer }, ahead: data.ahead }) : undefined;
  }
  if (type === "rollRest")
    return entry.state === "asking" ? again(entry, { rollsRest: true, reopened: undefined }) : undefined;
  if (type === "reroll") {
    // Every other roll is in `given`, so a new seed throws only this one afresh.
    const { [data.key]: old, ...given } = entry.given;
    // An NPC would only make the same choice again.
    const reopened = typeof old === "string" ? purposeOf(data.key) : undefined;
    return again(entry, { given, seed: id, amended: true, reopened, judged: undefined });
  }
  if (type === "refund") return entry.refund && again(entry, { amended: true, accepted: true });
  return type === "amend" ? amended(entry, data) : undefined;
}

/** @type {(entry: Entry, data: Json) => Entry} */
function amended(entry, { changes, modifiers }) {
  const fixed = Boolean(entry.fixed) || entry.state === "refused";
  const events = entry.events.map((event, index) =>
    changes[index] ? host.amend(event, changes[index], fixed) : event,
  );
  // An injury that the GM types stands from then on, until they ask for it to be worked out again.
  const injuries = changes.flatMap((/** @type {Json | null} */ each) =>
    each && "injury" in each ? [each.injury] : [],
  );
  const { attack } = entry;
  const typed = injuries.some((/** @type {unknown} */ injury) => injury !== null);
  return again(entry, {
    events,
    modifiers,
    attack: attack && { ...attack, assumed: attack.assumed.filter((field) => !(field in (changes[0] ?? {}))) },
    amended: true,
    doubt: undefined,
    judged: undefined,
    fixed: injuries.length ? typed : entry.fixed,
  });
}

/**
 * One choice covers all that has waited with it. Any damage stays on the sheet, so the token must show what follows.
 * @type {(actor: Actor, queue: Entry[], chosen: Entry) => Decision}
 */
function discard(actor, queue, chosen) {
  const alike = (/** @type {Entry} */ entry) => chosen.state === "stale" && entry.state === "new" && isStale(entry);
  const dropped = queue.filter((entry) => entry === chosen || alike(entry));
  const look = chosen.state === "refused" || dropped.every(isClock) ? [] : [freshLook(actor)];
  const left = dropped.flatMap((entry) => [
    givenUp(entry, "discarded"),
    ...editsAlone(actor, entry.edits, entry.seq, entry.after),
  ]);
  return { entries: over(vouchedFor(queue), [...left, ...look]) };
}

/** @type {(actor: Actor, ledger: Ledger, order: Order) => Decision} */
function corrected(actor, ledger, order) {
  const from = ledger.history.findIndex(({ entry, routine }) => !routine && entry.id === order.entry);
  if (from < 0 || order.type === "confirm") return {};
  const chosen = ledger.history[from].entry;
  const fate = order.type === "undo" ? givenUp(chosen, "undone") : resumed(chosen, order);
  if (!fate) return {};
  const decision = takeBack(actor, ledger, from, (entry) => (entry === chosen ? fate : undefined));
  const restored = (chosen.dropped ?? []).map((entry) => again(entry, { started: false }));
  return { ...decision, entries: [...(decision.entries ?? []), ...restored] };
}
