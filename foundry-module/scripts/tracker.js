/**
 * Turns and rounds as events.
 *
 * Each moment of a fight has a mark, which only grows, and an actor remembers the last one it was sent. So events come
 * from comparing that with the tracker as it stands: a rewind or an edit repeats nothing, and a late lead catches up.
 * @import { Entry, Memory } from "./flags.js"
 */

import { entriesOf, memoryOf } from "./flags.js";
import { isFighting, knownActors } from "./foundry.js";
import { enqueue } from "./queue.js";

const MOMENTS = ["turn_start", "turn_end", "round_end"];
const [START, END, ROUND_END] = [0, 1, 2];
const OVER = Number.MAX_SAFE_INTEGER;
const MOST_ROUNDS_AT_ONCE = 60;

/** @type {(round: number, moment: number) => number} */
const markOf = (round, moment) => round * MOMENTS.length + moment;

/**
 * @param {Memory} memory
 * @param {Entry} entry
 */
export function isSpent({ marks }, { turn }) {
  if (!turn) return false;
  return turn.combat in marks ? turn.mark <= marks[turn.combat] : turn.mark === OVER;
}

/**
 * The memory once this entry has been dealt with.
 * @param {Memory} memory
 * @param {Pick<Entry, "turn" | "seq">} entry
 * @returns {Memory}
 */
export function withMark(memory, { turn, seq }) {
  const marks = { ...memory.marks };
  if (turn?.mark === OVER) delete marks[turn.combat];
  else if (turn) marks[turn.combat] = Math.max(turn.mark, marks[turn.combat] ?? 0);
  return { ...memory, marks, seq: Math.max(seq, memory.seq) };
}

/** Marks that this client has sent and not yet seen come back. @type {Set<{uuid: string, turn: Entry["turn"], seq: number}>} */
const underway = new Set();

/** Counting what is queued, or on its way. @param {Actor} actor */
const marksOf = (actor) =>
  [...entriesOf(actor), ...[...underway].filter(({ uuid }) => uuid === actor.uuid)].reduce(withMark, memoryOf(actor))
    .marks;

/**
 * Queues what the tracker implies for the actors that this client owns.
 * @param {Combat} combat
 */
export async function followCombat(combat) {
  if (!combat.started || !combat.id || !game.combats.has(combat.id)) return;
  const id = combat.id;
  const actors = new Map(combat.turns.flatMap(({ actor }) => (actor?.isOwner ? [[actor.uuid, actor]] : [])));
  const writes = [...actors.values()].map((actor) => {
    const known = marksOf(actor)[id];
    // A newcomer gets a mark to count rounds from, and no events for the ones it missed.
    const joined =
      known === undefined ? [{ events: [], turn: { combat: id, mark: markOf(combat.round - 1, ROUND_END) } }] : [];
    const marks = marksOwed(combat, actor, known ?? joined[0].turn.mark);
    const passed = marks.map((mark) => ({
      events: [{ kind: MOMENTS[mark % MOMENTS.length] }],
      turn: { combat: id, mark },
    }));
    const sent = { uuid: actor.uuid, turn: [...joined, ...passed].at(-1)?.turn, seq: 0 };
    underway.add(sent);
    return enqueue(actor, ...joined, ...passed).finally(() => underway.delete(sent));
  });
  await Promise.all(writes);
}

/**
 * @param {Combat} combat
 * @param {Actor} actor
 * @param {number} known
 */
function marksOwed({ round, turn, turns }, actor, known) {
  const knownRound = Math.floor(known / MOMENTS.length);
  const acting = turn !== null && turns[turn]?.actor?.uuid === actor.uuid;
  const passedOver = !acting && turns.findIndex((each) => each.actor?.uuid === actor.uuid) < (turn ?? 0);
  const marks = [];
  if (known === markOf(knownRound, START) && (round > knownRound || (round === knownRound && passedOver))) {
    marks.push(markOf(knownRound, END));
  }
  for (let past = Math.max(knownRound, round - MOST_ROUNDS_AT_ONCE); past < round; past++)
    marks.push(markOf(past, ROUND_END));
  if (acting) marks.push(markOf(round, START));
  return marks.filter((mark) => mark > known);
}

/** Ends the fight for everyone who remembers a combat that is gone, those who left it early included. */
export async function closeEndedCombats() {
  const writes = knownActors().map((actor) => {
    const ended = Object.keys(marksOf(actor)).filter((id) => !game.combats.has(id));
    const events = isFighting(actor) ? [] : [{ kind: "combat_end" }];
    return enqueue(actor, ...ended.map((combat) => ({ events, turn: { combat, mark: OVER } })));
  });
  await Promise.all(writes);
}
