/**
 * What is said to the rules about a stored fight. Each function gives back the change to store.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Kept, Move, Shown } from "./record.js"
 * @import { Rules } from "./rules.js"
 * @import { Command } from "./types.js"
 *
 * @typedef {(kept: Kept) => void} Change
 */

import { Refusal, Unreachable } from "../../shared_js/client.js";
import { plainError } from "../../shared_js/plain.js";
import { askFor, diceSetting } from "./dice.js";
import { finishOldMoves, hear, refuse } from "./outbox.js";
import { keptOf, turnOf } from "./record.js";
import { callWithLog, isTooLong, joined, openSaved, shelve } from "./saved.js";

const ILLEGAL = -32007;
const TOO_FAR_BACK = "That is too far back in a long fight to be corrected. Edit the fighter as they are now instead.";

/**
 * Has the rules read the stored fight, which may be from an older page. One that they cannot read is put aside.
 * @type {(rules: Rules, ruleset: string, kept: Kept) => Promise<Change>}
 */
export async function open(rules, ruleset, { log, shelf }) {
  const game = await rules.call(`${ruleset}.describe`);
  /** @type {Kept["damaged"]} */
  let damaged = null;
  try {
    if (log !== null) {
      const opened = await openSaved(rules, log, shelf.length > 0);
      if (opened.fight.ruleset !== ruleset) throw new Error("It is of another game.");
      return (kept) => {
        const { line, added } = kept.shown ?? opened;
        Object.assign(kept, keptOf({ ...opened, line, added }), { game });
        kept.shelf.push(...opened.shelf);
        finishOldMoves(kept, opened);
      };
    }
  } catch (error) {
    if (error instanceof Unreachable) throw error;
    damaged = { text: joined(String(log), shelf), why: plainError(error) };
  }
  const empty = await rules.call("log.play", { ruleset });
  return (kept) => void Object.assign(kept, keptOf(empty), { game, shelf: [] }, damaged && { damaged, outbox: [] });
}

/** Plays the first move in the outbox. @type {(rules: Rules, kept: Kept) => Promise<Change>} */
export async function playFirst(rules, kept) {
  const [move] = kept.outbox;
  /** @type {string[]} */
  const shelved = [];
  try {
    for (let log = JSON.parse(String(kept.log)); ; ) {
      try {
        const result = await callWithLog(rules, move.method, { ...paramsOf(kept, move, log), log });
        return (now) => {
          hear(now, result);
          if (result.status === "done") now.shelf.push(...shelved);
        };
      } catch (error) {
        if (!isTooLong(error)) throw error;
        log = await shortened(rules, log, move, shelved, error);
      }
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return (now) => refuse(now, error);
  }
}

/**
 * Makes room for a move, by shelving the older half of the log, but never the entry that is to be corrected.
 * @type {(rules: Rules, log: Json, move: Move, shelved: string[], error: unknown) => Promise<Json>}
 */
async function shortened(rules, log, { method, params }, shelved, error) {
  if (log.corrections?.length) return { ...log, corrections: [] };
  const first = (log.earlier?.entries ?? 0) + 1;
  const corrected = params.entry ?? (params.key && Number.parseInt(params.key, 10));
  const spare = method === "log.play" ? Infinity : (corrected || first) - first;
  const count = Math.min(spare, Math.ceil(log.entries.length / 2));
  if (count < 1) throw method === "log.play" ? error : new Refusal({ code: ILLEGAL, message: TOO_FAR_BACK });
  const next = await shelve(rules, log, count);
  shelved.push(next.shelved);
  return next.log;
}

/** House rules are merged only now, over whatever another tab has made them. @type {(kept: Kept, move: Move, log: Json) => Json} */
function paramsOf({ shown, game }, { method, params, seed, turn, progress: { given } }, log) {
  const { fight } = /** @type {Shown} */ (shown);
  if (turn !== null && turn !== turnOf(fight))
    throw new Refusal({ code: ILLEGAL, message: "The turn that it was meant for had passed." });
  if (method === "log.undo" || method === "log.redo" || !game) return {};
  const joining = (params.commands ?? []).flatMap((/** @type {Command} */ { kind, who }) =>
    kind === "join" && who ? [who] : [],
  );
  const houseRules = Object.entries({ ...log.options, ...params.options }).filter(([, value]) => value !== null);
  const options = params.options && Object.fromEntries(houseRules);
  return { ...params, options, given, seed, ask: askFor(diceSetting(game.id), game, fight, joining) };
}
