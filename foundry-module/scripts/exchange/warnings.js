/**
 * Damage that stands, though it may be a slip. Nobody was asked about it, so its card says what to check.
 * @import { Done } from "../shared/protocol.js"
 * @import { Entry, Ledger } from "../stored.js"
 */

import { isApplied, lastStruck, mayBeBy, SOON_MS } from "./applied.js";
import { attackIn, DEFENSE } from "./attack.js";

/** @type {(ledger: Ledger, entry: Entry, result: Done) => "repeated" | "stopped" | undefined} */
export function warningFor(ledger, entry, result) {
  if (isDefendedAfterAll(entry, result)) return "stopped";
  const last = ledger.history.findLast(({ routine }) => !routine)?.entry;
  if (!last || entry.at - last.at >= SOON_MS) return undefined;
  if (entry.attack?.named && result.wounds.length) {
    const wasApplied = last.dialog && !last.attack && mayBeBy(entry, last.dialog.rolledBy);
    return wasApplied ? "repeated" : undefined;
  }
  if (!isApplied(entry) || entry.dialog?.apart || entry.dialog?.multiple) return undefined;
  if (last === lastStruck(ledger, entry.at, entry.dialog?.rolledBy)) return "repeated";
  const rolledBy = entry.dialog?.rolledBy;
  return rolledBy && attackIn(last) && !last.struck && mayBeBy(last, rolledBy) ? "stopped" : undefined;
}

/** Its damage came through the dialog, and its defense has been rolled again since. @type {(entry: Entry, result: Done) => boolean} */
const isDefendedAfterAll = ({ events: [first] }, { rolls }) =>
  Boolean(first?.defense_only && (first.hits ?? 1) === 1) &&
  rolls.some(({ purpose, success }) => purpose === DEFENSE && success);
