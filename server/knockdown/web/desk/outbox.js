/**
 * How moves enter and leave the outbox. Each function changes a record in place, inside a transaction.
 * @import { Answer, Json } from "../../shared_js/protocol.js"
 * @import { Kept, Move } from "./record.js"
 */

import { plainError } from "../../shared_js/plain.js";
import { keptOf } from "./record.js";

const THROW = "throw";
const MOST_RECENT = 20;
const DOUBLE_TAP_MS = 1000;

/** Not `crypto.randomUUID`, which a plain http page lacks. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {(method: string, params: Json, label: string) => Move} */
export function newMove(method, params, label) {
  const plain = JSON.parse(JSON.stringify(params)); // as it will be sent, and sure to be storable
  return { id: randomId(), seed: randomId(), label, method, params: plain, turn: null, progress: { given: {} } };
}

/** The released page saved a move that waited for a roll as part of the fight. @type {(kept: Kept, opened: Json) => void} */
export function finishOldMoves(kept, { log }) {
  const last = log.entries.at(-1);
  if (last && !last.change && !last.struck && !kept.outbox.length)
    kept.outbox.push(newMove("log.play", { commands: [] }, "The move that was left unfinished"));
}

/**
 * Adds a move, unless it is the repeat of one that was made on the same sight of the fight.
 * @param {Kept} kept
 * @param {Move} move
 * @param {number} seen the revision that was on the screen
 * @returns {{id: string} | {problem: string}} the move to wait for, which for a repeat is the first
 */
export function add(kept, move, seen) {
  const what = JSON.stringify([move.method, move.params]);
  const mayRepeat = move.method === "log.play" && move.turn === null; // two like blows can both be meant
  const first = kept.recent.findLast((each) => each.what === what && each.seen === seen);
  if (first && (!mayRepeat || Date.now() - first.at < DOUBLE_TAP_MS)) return first;
  if (kept.outbox[0]?.progress.ask) return { problem: "A roll or a choice is still open. Answer or cancel it first." };
  if (move.method !== "log.play" && seen !== kept.revision) return { problem: "The fight has changed. Look again." };
  kept.outbox.push(move);
  kept.recent = [...kept.recent, { what, seen, at: Date.now(), id: move.id }].slice(-MOST_RECENT);
  return move;
}

/** Takes a move out unplayed, so the same may be tried again. @type {(kept: Kept, id: string) => void} */
export function withdraw(kept, id) {
  kept.outbox = kept.outbox.filter((move) => move.id !== id);
  kept.recent = kept.recent.filter((move) => move.id !== id);
}

/** @type {(kept: Kept, answers: Record<string, Answer | null>) => void} */
export function answer(kept, answers) {
  const [move] = kept.outbox;
  kept.refused = kept.refused.filter(({ id }) => id !== move.id);
  move.before = move.progress;
  const given = Object.entries(answers).map(([key, value]) => [key, value ?? THROW]);
  move.progress = { given: { ...move.progress.given, ...Object.fromEntries(given) } };
}

/** The rules have answered the first move. @type {(kept: Kept, result: Json) => void} */
export function hear(kept, result) {
  const [move] = kept.outbox;
  if (result.status === "waiting") {
    move.progress = { ...move.progress, ask: result.ask, rolled: result.rolls };
    move.before = undefined;
    return;
  }
  kept.outbox.shift();
  Object.assign(kept, keptOf({ ...result, line: result.line || move.label }), { revision: kept.revision + 1 });
}

/**
 * The rules have refused the first move. If it was only an answer to its ask, that opens again.
 * @type {(kept: Kept, error: {code: number, message: string, data?: Json}) => void}
 */
export function refuse(kept, error) {
  const [move] = kept.outbox;
  const { code, message, data } = error;
  kept.refused = [
    ...kept.refused.filter(({ id }) => id !== move.id),
    { id: move.id, label: move.label, why: plainError(error), error: { code, message, data } },
  ];
  if (move.before) Object.assign(move, { progress: move.before, before: undefined });
  else withdraw(kept, move.id);
}
