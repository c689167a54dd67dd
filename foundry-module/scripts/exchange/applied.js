/**
 * Whose is damage that was applied in the game system's own way? If it is an attack's, the two entries become one, on
 * the attack's card.
 * @import { Done, Waiting } from "../shared/protocol.js"
 * @import { Decision } from "../commit.js"
 * @import { Entry, Ledger } from "../stored.js"
 */

import { again, givenUp, isClosed, shifted } from "../entry.js";
import { takeBack } from "../history.js";
import { difference, plus, together } from "../pools.js";
import { attackIn, DEFENSE, hasRolled, withoutOpenChoice } from "./attack.js";

export const SOON_MS = 5 * 60_000;

/** Damage that the game system applied, and that the rules have not seen. @param {Entry} entry */
export const isApplied = ({ state, events, used, attack, dialog }) =>
  state === "new" &&
  !used &&
  !attack &&
  Boolean(dialog || events.some(({ kind, lost }) => kind === "blow" && lost != null));

/** Unlinked tokens of one actor share its id, so they cannot be told apart. @type {(entry: Pick<Entry, "attack">, rolledBy?: string) => boolean} */
export const mayBeBy = ({ attack }, rolledBy) => Boolean(attack && (!rolledBy || attack.from.endsWith(`.${rolledBy}`)));

/** @param {Entry} entry */
const isOpen = (entry) => !isClosed(entry) && entry.state !== "refused";

/** @param {Entry} entry */
const isOpenAttack = (entry) => Boolean(attackIn(entry)) && isOpen(entry);

/** One that is only being played again has had its damage, unless that is asked for anew. @param {Entry} entry */
export const awaitsDamage = (entry) => isOpenAttack(entry) && (!entry.settled || entry.state === "asking");

/** All that can still be changed, oldest first. @param {Ledger} ledger */
const openToChange = ({ history, queue }) => [...history.map(({ entry }) => entry), ...queue.filter(isOpen)];

/**
 * The attack that has lately had its damage, by whoever rolled this damage.
 * @type {(ledger: Ledger, at: number, rolledBy?: string) => Entry | undefined}
 */
export const lastStruck = (ledger, at, rolledBy) =>
  openToChange(ledger).findLast(
    (entry) => entry.struck && !awaitsDamage(entry) && mayBeBy(entry, rolledBy) && at - entry.at < SOON_MS,
  );

/** The attacks that were waiting when the damage was applied, and may be its cause. @type {(queue: Entry[], applied: Entry) => Entry[]} */
const suspects = (queue, applied) =>
  queue
    .slice(0, queue.indexOf(applied))
    .filter((entry) => isOpenAttack(entry) && mayBeBy(entry, applied.dialog?.rolledBy));

/**
 * The applied damage that this waiting attack may be the cause of. One that has rolled its own leaves it to the next.
 * @type {(queue: Entry[], entry: Entry) => Entry | undefined}
 */
export const appliedFor = (queue, entry) =>
  queue.filter(isApplied).find((applied) => {
    const [first, next] = applied.dialog?.apart ? [] : suspects(queue, applied);
    return first?.id === entry.id && !(next && hasRolled(first, "damage"));
  });

/** An attack that was stopped caused nothing. @type {(entry: Entry, answer: Done | Waiting) => boolean} */
export const mayHaveCaused = (entry, answer) =>
  answer.status === "waiting" || (answer.wounds.length > 0 && !entry.settled);

/** An attack that waits for a person need not, once its damage has been applied. @type {(queue: Entry[], entry: Entry) => boolean} */
export const isOvertaken = (queue, entry) =>
  (entry.result ? mayHaveCaused(entry, entry.result) : entry.state === "stale") && Boolean(appliedFor(queue, entry));

/**
 * Joins applied damage to an attack that has had some already: as a burst's next hit, or in place of what it dealt.
 * @type {(actor: Actor, ledger: Ledger, rulesAreThere: boolean) => Decision | undefined}
 */
export function joinedToStruck(actor, ledger, rulesAreThere) {
  for (const applied of ledger.queue.filter(isApplied)) {
    const replaced = openToChange(ledger).find(({ id }) => id === applied.dialog?.replaces);
    // HP are right as they are after a burst's next hit, so its statuses stay up until the rules can work them out.
    const entry = replaced ?? (rulesAreThere ? burstOf(ledger, applied) : undefined);
    if (!entry) continue;
    const from = ledger.history.findIndex((past) => past.entry === entry);
    // Back into the queue first. The next step finds it there.
    if (from >= 0) return takeBack(actor, ledger, from, (each) => (each === entry ? again(entry) : undefined));
    return replaced
      ? withApplied(ledger, entry, applied, entry.struck?.hits ?? 1)
      : withNextHits(ledger, entry, applied);
  }
}

/** A newer attack by the same attacker means that the burst is over. @type {(ledger: Ledger, applied: Entry) => Entry | undefined} */
function burstOf(ledger, applied) {
  const { dialog, at } = applied;
  const burst = dialog && !dialog.apart ? lastStruck(ledger, at, dialog.rolledBy) : undefined;
  const isOver = suspects(ledger.queue, applied).some(({ seq }) => seq > (burst?.struck?.seq ?? 0));
  return burst?.struck?.toApply && !isOver ? burst : undefined;
}

/**
 * An edit of HP is taken for all the hits at once.
 * @type {(hits: number, toApply: number, applied: Entry) => Entry["struck"]}
 */
const struckBy = (hits, toApply, { dialog, events, seq }) => ({
  hits,
  toApply: dialog ? Math.max(0, toApply - events.length) : 0,
  seq,
});

/**
 * The applied damage is the attack's, and any that the attack had dealt is given back.
 * @type {(ledger: Ledger, entry: Entry, applied: Entry, hits: number) => Decision}
 */
export function withApplied(ledger, entry, applied, hits) {
  // A defense that was rolled is still used up, and may still have fumbled.
  const defense = hasRolled(entry, DEFENSE) ? [{ ...entry.events[0], defense_only: true }] : [];
  const bare = {
    ...entry,
    events: defense,
    given: defense.length ? withoutOpenChoice(entry.given) : {},
    struck: { hits, toApply: hits },
    fixed: false,
    doubt: attackIn(entry)?.critical ? /** @type {const} */ ("critical") : undefined,
    amended: false,
    ours: undefined,
  };
  return withNextHits(ledger, bare, applied, difference(entry.before, entry.after));
}

/** @type {(ledger: Ledger, entry: Entry, applied: Entry, givenBack?: Entry["before"]) => Decision} */
function withNextHits({ queue }, entry, applied, givenBack = {}) {
  const change = together(difference(applied.after, applied.before), givenBack);
  const [from, to] = [entry, applied].map((each) => queue.findIndex(({ id }) => id === each.id));
  const both = again(entry, {
    at: applied.at,
    events: [...entry.events, ...applied.events],
    after: plus(entry.after, change),
    quiet: entry.quiet || applied.quiet,
    fixed: entry.fixed || applied.fixed,
    doubt: applied.doubt ?? entry.doubt ?? "settled",
    struck: struckBy(entry.struck?.hits ?? 1, entry.struck?.toApply ?? 1, applied),
  });
  const between = queue.slice(from + 1, to).filter(({ state }) => state !== "refused");
  // The rest of the queue is moved by `givenBack` when this is written.
  return {
    entries: [both, ...between.map((each) => shifted(each, change)), givenUp(applied, "discarded")],
    change: givenBack,
  };
}
