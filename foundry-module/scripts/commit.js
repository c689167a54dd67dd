/**
 * The lead's writes. One actor update stores a decision whole; statuses and the card follow from what was stored.
 * @import { Json } from "./shared/protocol.js"
 * @import { Pools } from "./hosts/host.js"
 * @import { Entry, Ledger } from "./stored.js"
 *
 * @typedef {object} Decision
 * @property {Entry[]} [entries] in place of those with their ids. They already allow for `change`.
 * @property {Partial<Ledger>} [ledger]
 * @property {Pools} [change] added to the pools
 * @property {string} [order] the one that it carries out
 */

import { isClosed, shifted } from "./entry.js";
import { sendOn } from "./exchange/deliver.js";
import { arrivals, keep, ledgerOf, ledgersOf, write } from "./flags.js";
import { ID } from "./foundry.js";
import { host } from "./hosts/host.js";
import { showCard } from "./late-writes.js";
import { mustLead, TAB } from "./lead.js";
import { withoutOldFights } from "./marks.js";
import { differ, isSome, plus, withPools } from "./pools.js";
import { applyStatuses, hostIsDone } from "./statuses.js";

/**
 * @param {Actor} actor
 * @param {Ledger} basis what it was decided on. If another tab's write has replaced that, nothing is written.
 * @param {Decision} decision
 */
export function commit(actor, basis, decision) {
  const send = async () => {
    mustLead();
    const ledger = ledgerOf(actor);
    if (ledger.key !== basis.key) return;
    if (!(await write(actor, revised(actor, ledger, decision)))) throw new Error("The actor update was cancelled.");
  };
  return isSome(decision.change ?? {}) ? withPools(actor, send) : send();
}

/** @type {(actor: Actor, ledger: Ledger, decision: Decision) => Json} */
function revised(actor, ledger, { entries = [], ledger: changes, change = {}, order }) {
  const [ledgers, arrived] = [ledgersOf(actor), arrivals(actor, ledger)];
  // A late write does not count, but any HP in it have reached the sheet all the same.
  const spoiled = ledgers.slice(1).some(({ wroteSheet }) => wroteSheet);
  const meant = (spoiled && (arrived.at(-1)?.after ?? ledger.sheet)) || host.pools(actor);
  const sheet = plus(meant, change);
  const wroteSheet = differ(sheet, host.pools(actor));
  // Entries still to come recorded the pools as they were without this change. One set aside is in the past.
  const others = ledger.queue
    .filter(({ id }) => !entries.some((entry) => entry.id === id))
    .map((entry) => (isClosed(entry) || entry.state === "refused" ? entry : shifted(entry, change)));
  const revision = ledger.revision + 1;
  /** @type {Ledger} */
  const next = {
    ...ledger,
    ...changes,
    key: `${revision}-${TAB}`,
    revision,
    marks: withoutOldFights(ledger.marks),
    queue: [...others, ...entries].filter((entry) => entry.chores || !isClosed(entry)),
    taken: [...arrived.map(({ id }) => `queue.${id}`), ...(order ? [`orders.${order}`] : [])],
    sheet,
    wroteSheet,
  };
  // Only what an earlier revision took in is deleted: this one may yet prove to be a late write.
  const spent = [...ledger.taken, ...ledgers.map(({ key }) => `ledger.${key}`)];
  return Object.assign(
    keep(actor, `ledger.${next.key}`, next),
    keep(actor, "memory", {}), // only its format, which tells an older module to keep off
    ...spent.map((path) => keep(actor, path, null)),
    wroteSheet && host.update(actor, sheet),
  );
}

/**
 * @param {Actor} actor
 * @param {Ledger} ledger
 * @param {Entry} entry
 */
export async function finish(actor, ledger, { chores, ...entry }) {
  if (!chores) return;
  await applyStatuses(actor, chores);
  if (chores.card) await showCard(actor, entry);
  await sendOn(entry, chores);
  if (chores.afterHost) {
    await hostIsDone(actor);
    await applyStatuses(actor, chores.afterHost);
  }
  if (entry.source && (entry.state === "undone" || entry.state === "discarded")) await host.giveBack?.(entry.source);
  await commit(actor, ledger, { entries: [{ ...entry, carded: entry.carded || chores.card }] });
  if (entry.state === "resolved" && entry.result) Hooks.callAll(`${ID}.applied`, actor, entry.result, entry.events);
}
