/**
 * What a browser keeps for one key of a shared table: the moves that the table has yet to acknowledge.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @import { Seat } from "./line.js"
 * @import { Command, Refused, View } from "./types.js"
 *
 * @typedef {object} Letter a move on its way. The table knows its `id`, so it can be sent any number of times.
 * @property {string} id
 * @property {string} label
 * @property {string} method
 * @property {Json} params
 * @property {number} seen the revision that was on the screen
 * @property {number} at when it was made
 * @property {string | null} turn the only one that it may land on
 * @property {boolean} follows it holds whatever else happens first, within its turn, and waits for any open ask
 *
 * @typedef {object} Post
 * @property {number} stamp
 * @property {Letter[]} outbox
 * @property {(Refused & {error: {code: number, message: string, data?: Json}})[]} refused
 * @property {View | null} view the last one, to draw until the table answers
 * @property {Description | null} game
 */

import { plainError } from "../../shared_js/plain.js";
import { randomId } from "./outbox.js";
import { turnOf } from "./record.js";
import { Store } from "./store.js";

const STALE = -32008;
const DOUBLE_TAP_MS = 1000;
/** These mean something else on another turn. */
const OF_ONE_TURN = ["act", "say", "next", "start", "end"];

/** @type {(seat: Seat, onOtherTab?: () => void) => Store<Post>} */
export const postOf = ({ key }, onOtherTab = () => {}) =>
  new Store(
    `table.${key}`,
    (stored) =>
      Array.isArray(stored?.outbox) ? stored : { stamp: 0, outbox: [], refused: [], view: null, game: null },
    onOtherTab,
  );

/** @type {(method: string, params: Json, label: string, view: View) => Letter} */
export function letter(method, params, label, { revision, fight }) {
  const kinds = /** @type {Command[]} */ (method === "table.play" ? (params.commands ?? []) : []).map(
    ({ kind }) => kind,
  );
  return {
    ...{ id: randomId(), label, method, params: JSON.parse(JSON.stringify(params)), seen: revision, at: Date.now() },
    turn: kinds.some((kind) => OF_ONE_TURN.includes(kind)) ? turnOf(fight) : null,
    follows: kinds.length > 0 && kinds.every((kind) => kind === "join"), // players arrive all at once
  };
}

/** @param {Letter} move */
export const isPlay = ({ method }) => method === "table.play";

/** @param {Letter} move */
const isAnswer = (move) => isPlay(move) && !move.params.commands;

/** @param {Letter} move */
const isMove = (move) => isPlay(move) && !isAnswer(move);

/**
 * Adds a move, unless it repeats one that is still waiting. Two like blows can both be meant, but not two like turns.
 * @type {(post: Post, move: Letter) => Letter} returns the one to wait for
 */
export function add(post, move) {
  const what = (/** @type {Letter} */ { method, params, seen }) => JSON.stringify([method, params, seen]);
  const first = post.outbox.findLast((each) => what(each) === what(move));
  const mayRepeat = isMove(move) && move.turn === null;
  if (first && (!mayRepeat || move.at - first.at < DOUBLE_TAP_MS)) return first;
  post.outbox.push({ ...move, follows: move.follows || (isMove(move) && post.outbox.some(isPlay)) });
  return move;
}

/** @type {(post: Post, view: View) => Letter | undefined} */
export const nextToSend = ({ outbox }, { asking }) => outbox.find(({ follows }) => !(follows && asking));

/**
 * One whose turn has passed is still sent, with its old revision: only the table knows whether it arrived before.
 * @type {(move: Letter, view: View) => number | undefined}
 */
export function revisionFor({ follows, turn, seen }, { revision, fight }) {
  if (!follows) return seen;
  if (turn === null) return undefined;
  return turn === turnOf(fight) ? revision : seen;
}

/**
 * The table has answered.
 * @type {(post: Post, move: Letter, refusal?: {code: number, message: string, data?: Json}) => boolean}
 */
export function settle(post, move, refusal) {
  const { id, label } = move;
  if (!post.outbox.some((each) => each.id === id)) return false; // another tab heard first
  post.outbox = post.outbox.filter((each) => each.id !== id);
  if (!refusal) return true;
  const { code, message, data } = refusal;
  let why = plainError(refusal);
  if (code === STALE)
    why = "The fight moved on before this reached the table. Look again, and send it if it still fits.";
  if (isAnswer(move) && (code === STALE || data?.code === "not_asked"))
    why = "It had been answered for you, or the move was cancelled.";
  post.refused.push({ id, label, why, error: { code, message, data: { ...data, plain: why } } });
  return true;
}
