/**
 * Takes the entry at the head of a queue to the service, and decides what comes of it.
 * @import { Done, Waiting } from "./shared/protocol.js"
 * @import { Decision } from "./commit.js"
 * @import { Pools } from "./hosts/host.js"
 * @import { Chores, Entry, Ledger, Standing } from "./stored.js"
 */

import { askedRolls, marked } from "./asked.js";
import { givenUp, isClock, JUST_THE_CARD } from "./entry.js";
import { appliedFor, mayHaveCaused, withApplied } from "./exchange/applied.js";
import { attackIn, DEFENSE, hasRolled } from "./exchange/attack.js";
import { sendsOf } from "./exchange/sends.js";
import { warningFor } from "./exchange/warnings.js";
import { ledgerOf, UNHURT } from "./flags.js";
import { ID } from "./foundry.js";
import { remembered, standingOf } from "./history.js";
import { host } from "./hosts/host.js";
import { mustLead } from "./lead.js";
import { differ, difference, isSome, plus, together } from "./pools.js";
import { resolve } from "./request.js";
import { Refusal } from "./shared/client.js";
import { levelsOf } from "./status-list.js";
import { conditionsOf, edited, editsBetween, editsTogether, showsSpentLevel, switches } from "./statuses.js";
import { isStillHealing, isUneventful } from "./ticks.js";

/** @param {Entry} entry */
export const needsService = ({ clears, turn, events }) => !clears && !(turn?.joins && !events.length);

/** @type {(actor: Actor, ledger: Ledger, entry: Entry) => Promise<Decision>} */
export async function settle(actor, ledger, queued) {
  const shown = conditionsFor(actor, ledger, queued);
  const conditions = edited(shown, queued.edits);
  const entry = { ...queued, edits: editsTogether(editsBetween(ledger.conditions, shown), queued.edits) };
  if (entry.clears) return cleared(actor, ledger, entry, shown);
  if (!needsService(entry)) return closed(ledger, entry, { chores: switches(actor, shown, conditions) });

  const { events, given, seed, modifiers } = entry;
  // Nothing is rolled for an attack whose damage may be on the sheet already.
  const applied = appliedFor(ledger.queue, entry);
  const params = { events, given, seed, modifiers, ask: askedRolls(actor, entry, Boolean(applied && !entry.settled)) };
  const answer = await resolve(actor, { pools: entry.before, conditions }, params).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  mustLead();
  const now = ledgerOf(actor).queue;
  if (JSON.stringify(now.find(({ id }) => id === entry.id)?.events) !== JSON.stringify(events)) return {};
  if (appliedFor(now, entry)?.id !== applied?.id) return {};
  if (answer instanceof Refusal) return refused(ledger, queued, answer);
  const answered = withAhead(queued, answer);
  if (answered) return settle(actor, ledger, answered);
  if (applied && mayHaveCaused(entry, answer)) {
    return withApplied(ledger, queued, applied, await hitsThatLand(actor, entry, conditions));
  }

  const pause = reasonToPause(actor, ledger, entry, answer);
  if (pause) {
    const result = answer.status === "waiting" ? { ...answer, ask: marked(answer.ask) } : answer;
    const seen = (pause === "asking" || pause === "proposed") && { result, ...diceOf(entry, answer) };
    const isDefended = attackIn(entry) && answer.rolls.some(({ purpose }) => purpose === DEFENSE);
    const judged = isDefended ? { edits: editsBetween(ledger.conditions, shown) } : undefined;
    return { entries: [{ ...queued, state: pause, started: true, chores: JUST_THE_CARD, judged, ...seen }] };
  }
  if (Hooks.call(`${ID}.preApply`, actor, answer, events) === false) return { entries: [givenUp(entry, "discarded")] };
  return resolved(actor, ledger, entry, /** @type {Done} */ (answer), shown);
}

/**
 * A turn that was joined in mid-flow began before whatever the token shows now, and so did a defense that has been
 * rolled. What has been switched since counts from the next entry on.
 * @type {(actor: Actor, ledger: Ledger, entry: Entry) => string[]}
 */
const conditionsFor = (actor, { conditions }, { turn, judged }) =>
  turn?.joins || judged ? edited(conditions, judged?.edits) : conditionsOf(actor);

/**
 * A dodge may have stopped part of a burst. The rules play the attack out to say, and only the count is kept.
 * @type {(actor: Actor, entry: Entry, conditions: string[]) => Promise<number>}
 */
async function hitsThatLand(actor, entry, conditions) {
  const { events, given, seed, modifiers, before } = entry;
  const hits = attackIn(entry)?.hits ?? 1;
  if (hits === 1 || !hasRolled(entry, DEFENSE)) return hits;
  const played = await resolve(actor, { pools: before, conditions }, { events, given, seed, modifiers });
  return played.status === "done" ? hitsIn(entry, played) : hits;
}

/** One hit may wound more than once, as with a poisoned blade. @type {(entry: Entry, result: Done) => number} */
const hitsIn = (entry, { wounds }) => Math.min(attackIn(entry)?.hits ?? 1, wounds.length);

/** @type {(entry: Entry, result: Done) => Entry["struck"]} */
function struckIn(entry, result) {
  if (!attackIn(entry)) return entry.struck;
  return result.wounds.length ? { hits: hitsIn(entry, result), toApply: 0 } : undefined;
}

/**
 * An answer that was given ahead goes under the key that the rules have now asked for.
 * @type {(entry: Entry, answer: Done | Waiting) => Entry | undefined}
 */
function withAhead(entry, answer) {
  if (answer.status !== "waiting") return undefined;
  const { [answer.ask.purpose]: early, ...ahead } = entry.ahead ?? {};
  return early === undefined ? undefined : { ...entry, ahead, given: { ...entry.given, [answer.ask.key]: early } };
}

/** @type {(entry: Entry, result: Done | Waiting) => Pick<Entry, "given" | "used">} */
const diceOf = (entry, { given, rolls }) => ({
  given: { ...entry.given, ...given },
  used: rolls.map(({ key }) => key),
});

/** @param {Entry} entry */
export function isStale({ at }) {
  const minutes = game.settings.get(ID, "staleMinutes");
  return minutes > 0 && Date.now() - at > minutes * 60_000;
}

/** @type {(actor: Actor, entry: Entry, result: Done) => boolean} */
const hasNews = (actor, entry, result) =>
  (result.rolls.length + result.added.length + result.removed.length > 0 && !isUneventful(entry, result)) ||
  isSome(poolsAfter(actor, entry, result).change);

/** @type {(entry: Entry, result: Done) => boolean} */
const isWounded = (entry, result) => result.wounds.length > 0 && !isUneventful(entry, result);

/** @type {(actor: Actor, ledger: Ledger, entry: Entry, result: Done | Waiting) => Entry["state"] | null} */
function reasonToPause(actor, ledger, entry, result) {
  if (result.status === "done" && !isWounded(entry, result) && !hasNews(actor, entry, result)) return null;
  if (isStale(entry)) return "stale";
  const seconds = entry.events.reduce((sum, event) => sum + (event.seconds ?? 0), 0);
  const couldKill = ledger.due.some(({ deadly_after }) => seconds >= (deadly_after ?? Infinity));
  const kills = result.status === "done" && result.added.includes("dead");
  if (seconds > 0 && (couldKill || kills) && !entry.confirmed) return "deadly";
  if (result.status === "waiting") return "asking";
  return game.settings.get(ID, "confirm") && !entry.accepted ? "proposed" : null;
}

/**
 * What the host did stands, unless the GM amends it. Damage that the rules did not take is only offered back, and
 * healing is cut back only where the wound that it healed has since been taken back.
 * @type {(actor: Actor, entry: Entry, result: Done) => {change: Pools, refund: Pools}}
 */
function poolsAfter(actor, { before, after, amended, shift = {} }, result) {
  /** @type {{change: Pools, refund: Pools}} */
  const found = { change: {}, refund: {} };
  for (const [name, more] of Object.entries(difference(host.poolsOf(actor, result.combatant), after))) {
    const hurt = after[name] < before[name];
    if (amended || after[name] === before[name] || (hurt && more < 0)) found.change[name] = more;
    else if (hurt) found.refund[name] = more;
    else if (more < 0 && shift[name] > 0) found.change[name] = Math.max(more, -shift[name]);
  }
  return found;
}

/** @type {(ledger: Ledger, entry: Entry, refusal: Refusal) => Decision} */
function refused({ queue }, entry, { message, data }) {
  const error = data.plain ?? message;
  if (data.key in entry.given) {
    // A mistyped roll is asked for again.
    const { [data.key]: _, ...given } = entry.given;
    return { entries: [{ ...entry, given, ahead: undefined, error }] };
  }
  // A sheet at fault refuses every turn alike. One card says so, and the later turns are let go.
  if (isClock(entry) && !entry.carded && queue.some((other) => other.error === error)) {
    return { entries: [givenUp(entry, "discarded")] };
  }
  return { entries: [{ ...entry, state: "refused", started: false, error, turn: undefined, chores: JUST_THE_CARD }] };
}

/** Forgets every injury but the pools. @type {(actor: Actor, ledger: Ledger, entry: Entry, shown: string[]) => Decision} */
const cleared = (actor, ledger, entry, shown) =>
  closed(ledger, entry, {
    standing: UNHURT,
    chores: { ...switches(actor, shown, [], { exactly: true }), levels: [], defeated: false, card: true },
  });

/** @type {(actor: Actor, ledger: Ledger, entry: Entry, result: Done, shown: string[]) => Decision} */
function resolved(actor, ledger, entry, result, shown) {
  const { change, refund } = poolsAfter(actor, entry, result);
  const { memory, conditions } = result.combatant;
  const levels = levelsOf(result.effects);
  const wounded = isWounded(entry, result);
  const leftOver = showsSpentLevel(actor, levels) && entry.events.some(({ kind }) => host.sweeps.includes(kind));
  const news =
    entry.events.length > 0 && (hasNews(actor, entry, result) || isSome(refund)) && !isStillHealing(entry, result);
  const hostReacts = Boolean(entry.resync) || differ(entry.before, entry.after) || isSome(change);
  const { kept, send, recall } = sendsOf(entry, result);
  const warning = warningFor(ledger, entry, result);
  // A blow that fells someone must put back a status that was switched off while its damage was awaited.
  const from = entry.judged && result.added.length ? shown.filter((id) => conditionsOf(actor).includes(id)) : shown;
  const chores = {
    send,
    recall,
    ...switches(actor, from, conditions, { hostReacts }),
    levels: editsBetween(ledger.levels, levels) || (levels.length && wounded) || leftOver ? levels : undefined,
    card: Boolean(entry.carded) || news || Boolean(warning) || (wounded && game.settings.get(ID, "cards") === "all"),
  };
  const written = {
    ...entry,
    ...diceOf(entry, result),
    ...kept,
    result,
    ahead: undefined,
    settled: attackIn(entry) && true,
    struck: struckIn(entry, result),
    doubt: warning ?? (entry.doubt === "stopped" ? undefined : entry.doubt),
    judged: undefined,
    after: plus(entry.after, change),
    ours: together(entry.ours ?? {}, change),
    refund: isSome(refund) ? refund : undefined,
  };
  const { due, ticking } = result;
  const standing = { memory, conditions, levels, due, ticking, pools: host.poolsOf(actor, result.combatant) };
  const displaces = chores.on.some((id) => host.exclusive.includes(id));
  const displaced = displaces ? host.exclusive.filter((id) => actor.statuses.has(id)) : undefined;
  const decision = closed(ledger, written, { standing, chores, displaced });
  if (!decision.entries?.[0].chores) setTimeout(() => Hooks.callAll(`${ID}.applied`, actor, result, entry.events));
  return { ...decision, change };
}

/** Too frequent to count among the results that Undo reaches. @param {Entry} entry */
const isRoutine = (entry) => isClock({ ...entry, events: entry.events.filter((event) => !host.isRoutine?.(event)) });

/**
 * @param {Ledger} ledger
 * @param {Entry} entry
 * @param {{standing?: Standing, chores: Omit<Chores, "card"> & {card?: boolean}, displaced?: string[]}} outcome
 * @returns {Decision}
 */
function closed(ledger, entry, { standing, chores: { card = false, ...chores }, displaced }) {
  const idle = !card && !chores.on.length && !chores.off.length && !chores.afterHost;
  const nothing = idle && !chores.levels && chores.defeated === undefined && !chores.send;
  /** @type {Entry} */
  const done = { ...entry, state: "resolved", error: undefined, chores: undefined };
  const past = {
    entry: { ...done, carded: card },
    before: standingOf(ledger),
    displaced,
    routine: !card && isRoutine(entry),
  };
  return {
    entries: [{ ...done, chores: nothing ? undefined : { ...chores, card } }],
    ledger: {
      ...standing,
      // Once the sheet has been set anew, nothing earlier can be taken back.
      history: entry.resync ? [] : remembered(ledger.history, past),
      card: card ? entry.id : ledger.card,
    },
  };
}
