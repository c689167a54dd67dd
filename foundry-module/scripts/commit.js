/**
 * The lead's writes. One actor update stores a decision whole; statuses and the card follow from what was stored.
 * @import { Chores, Entry, Memory } from "./flags.js"
 * @import { Pools } from "./hosts/host.js"
 */

import { entriesOf, keep, write } from "./flags.js";
import { ID } from "./foundry.js";
import { host } from "./hosts/host.js";
import { withPools } from "./queue.js";
import { applyStatuses } from "./statuses.js";
import { postCard } from "./ui/message.js";

/** @type {Chores} */
export const JUST_THE_CARD = { on: [], off: [], card: true };

/** @param {Entry} entry */
const isClosed = ({ state }) => state === "resolved" || state === "undone" || state === "discarded";

/**
 * @param {Pools} pools
 * @param {Pools} change
 * @returns {Pools}
 */
export const plus = (pools, change) =>
  Object.fromEntries(Object.entries(pools).map(([name, value]) => [name, value + (change[name] ?? 0)]));

/**
 * Only the pools that differ.
 * @param {Pools} to
 * @param {Pools} from
 * @returns {Pools}
 */
export const difference = (to, from) =>
  Object.fromEntries(
    Object.entries(from)
      .map(([name, value]) => [name, (to[name] ?? value) - value])
      .filter(([, change]) => change),
  );

/**
 * @param {Actor} actor
 * @param {{entries?: Entry[], memory?: Memory, change?: Pools, order?: string}} decision `change` is added to the pools
 */
export function commit(actor, { entries = [], memory, change = {}, order }) {
  const changesPools = Object.keys(change).length > 0;
  const send = async () => {
    const update = { ...(memory && keep(actor, "memory", memory)), ...(order && keep(actor, `orders.${order}`, null)) };
    const others = changesPools ? entriesOf(actor).filter(({ id }) => !entries.some((entry) => entry.id === id)) : [];
    const leftovers = (changesPools && host.leftovers?.(actor, change)) || [];
    const decided = entries.map((entry) =>
      entry.chores && isClosed(entry)
        ? { ...entry, chores: { ...entry.chores, off: [...entry.chores.off, ...leftovers] } }
        : entry,
    );
    for (const entry of [...others, ...decided]) {
      // Entries still to come recorded the pools as they were without this change. One set aside is in the past.
      const moved =
        isClosed(entry) || entry.state === "refused"
          ? entry
          : { ...entry, before: plus(entry.before, change), after: plus(entry.after, change) };
      Object.assign(update, keep(actor, `queue.${entry.id}`, isClosed(entry) && !entry.chores ? null : moved));
    }
    if (changesPools) Object.assign(update, host.update(actor, plus(change, host.pools(actor))));
    if (!(await write(actor, update))) throw new Error("The actor update was cancelled.");
  };
  return changesPools ? withPools(actor, send) : send();
}

/**
 * @param {Actor} actor
 * @param {Entry} entry
 */
export async function finish(actor, { chores, ...entry }) {
  if (!chores) return;
  await applyStatuses(actor, chores);
  if (chores.card) await postCard(actor, entry);
  await commit(actor, { entries: [{ ...entry, carded: entry.carded || chores.card }] });
  if (entry.state === "resolved") Hooks.callAll(`${ID}.applied`, actor, entry.result, entry.events);
}

/**
 * An entry that is given up. Its card, if it has one, says so.
 * @param {Entry} entry
 * @returns {Entry}
 */
export const discarded = (entry) => ({
  ...entry,
  state: "discarded",
  result: undefined,
  chores: entry.carded ? JUST_THE_CARD : undefined,
});
