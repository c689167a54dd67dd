/**
 * Damage that is applied in the game system's own way while an attack waits is that attack's damage. The two entries
 * become one, on the attack's card.
 * @import { Done, Waiting } from "../shared/protocol.js"
 * @import { Decision } from "../commit.js"
 * @import { Entry, Ledger } from "../stored.js"
 */

import { givenUp, shifted } from "../entry.js";
import { difference, isSome, plus, reversed, together } from "../pools.js";
import { attackIn, DEFENSE, hasRolled, withoutOpenChoice } from "./attack.js";

const SOON_MS = 120_000;

/** Blows that the game system applied, and that the rules have not seen. @param {Entry} entry */
const isApplied = ({ state, events, used, attack }) =>
  state === "new" && !used && !attack && events.some(({ kind, lost }) => kind === "blow" && lost != null);

/**
 * The applied damage that this attack may be the cause of.
 * @type {(queue: Entry[], entry: Entry) => Entry | undefined}
 */
export function appliedFor(queue, entry) {
  if (!attackIn(entry)) return undefined;
  const later = queue.slice(queue.findIndex(({ id }) => id === entry.id) + 1);
  const index = later.findIndex(isApplied);
  const another = later.slice(0, index).some((each) => each.state !== "refused" && attackIn(each));
  return another && hasRolled(entry, "damage") ? undefined : later[index];
}

/** An attack that was stopped caused nothing, and one that is only being played again has had its damage. @type {(entry: Entry, answer: Done | Waiting) => boolean} */
export const mayHaveCaused = (entry, answer) =>
  answer.status === "waiting" || (answer.wounds.length > 0 && !entry.settled);

/** @type {(ledger: Ledger, entry: Entry, applied: Entry) => Decision} */
export function withApplied({ queue }, entry, applied) {
  // An attack whose damage is being rolled again has dealt some already, which the applied damage replaces.
  const givenBack = reversed(entry.ours ?? {});
  const change = together(difference(applied.after, applied.before), givenBack);
  // A defense that was rolled is still used up, and may still have fumbled.
  const defense = hasRolled(entry, DEFENSE) ? [{ ...entry.events[0], defense_only: true }] : [];
  const [from, to] = [entry, applied].map((each) => queue.findIndex(({ id }) => id === each.id));
  /** @type {Entry} */
  const both = {
    ...entry,
    state: "new",
    result: undefined,
    error: undefined,
    at: applied.at,
    events: [...defense, ...applied.events],
    given: defense.length ? withoutOpenChoice(entry.given) : {},
    after: plus(entry.after, change),
    quiet: entry.quiet || applied.quiet,
    fixed: applied.fixed,
    doubt: applied.doubt ?? "settled",
    amended: false,
    ours: undefined,
  };
  const between = queue.slice(from + 1, to).filter(({ state }) => state !== "refused");
  return {
    entries: [both, ...between.map((each) => shifted(each, change)), givenUp(applied, "discarded")],
    change: givenBack,
  };
}

/** Damage applied just after an attack's own may be the same blow over again. @type {(ledger: Ledger, entry: Entry) => boolean} */
export function mayRepeat({ history }, entry) {
  const last = history.findLast(({ routine }) => !routine)?.entry;
  return Boolean(last && attackIn(last) && isSome(last.ours ?? {}) && isApplied(entry) && entry.at - last.at < SOON_MS);
}
