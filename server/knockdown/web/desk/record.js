/**
 * All that the browser keeps of one game's fight.
 * @import { Answer, Ask, Description, Json } from "../../shared_js/protocol.js"
 * @import { Entry, Fight, Legal, Roll, View } from "./types.js"
 *
 * @typedef {{given: Record<string, Answer>, thrown: string[], ask?: Ask, rolled?: Roll[]}} Progress
 *
 * @typedef {object} Move in the outbox. It has its seed, so it comes out the same in whichever tab sends it.
 * @property {string} id
 * @property {string} label
 * @property {string} method
 * @property {Json} params
 * @property {string} seed
 * @property {string | null} turn the only one that it may land on
 * @property {Progress} progress
 * @property {Progress} [before] the last answer, to go back to if that is refused
 *
 * @typedef {{fight: Fight, legal: Legal[], line: string, undo: string | null, redo: string | null}} Shown
 * @typedef {{id: string, label: string, why: string, error: {code: number, message: string, data?: Json}}} Refusal
 *
 * @typedef {object} Kept
 * @property {number} format
 * @property {number} stamp
 * @property {number} revision
 * @property {string | null} log the saved fight as JSON text; null before its first move
 * @property {Shown | null} shown the rules' last word on it, so that it can be drawn while they are away
 * @property {Description | null} game
 * @property {Move[]} outbox
 * @property {{what: string, seen: number, at: number, id: string}[]} recent moves taken, to know a repeat by
 * @property {Refusal[]} refused
 * @property {string | null} damaged what could not be opened, until it is saved to a file or thrown away
 */

import { setting } from "./settings.js";

const FORMAT = 1;
export const RECENT_ENTRIES = 60;

/** @type {(log: string | null, more?: Partial<Kept>) => Kept} */
const fresh = (log, more) => ({
  ...{ format: FORMAT, stamp: 0, revision: 0, log, shown: null, game: null },
  ...{ outbox: [], recent: [], refused: [], damaged: null },
  ...more,
});

/**
 * With nothing stored, it starts from the released page's fight, which stays where it is.
 * @type {(game: string, stored: any) => Kept}
 */
export function recordFrom(game, stored) {
  if (stored === undefined) return fresh(setting(`fight.${game}`));
  const isWhole =
    stored?.format === FORMAT &&
    [stored.stamp, stored.revision].every(Number.isInteger) &&
    [stored.outbox, stored.recent, stored.refused].every((list) => Array.isArray(list) && list.every(Boolean)) &&
    stored.outbox.every((/** @type {Move} */ move) => move.progress && move.params) &&
    (stored.log === null || typeof stored.log === "string");
  if (isWhole) return stored;
  return typeof stored?.log === "string" ? fresh(stored.log) : fresh(null, { damaged: JSON.stringify(stored) });
}

/** @type {(result: Json) => Pick<Kept, "log" | "shown">} */
export const keptOf = ({ log, fight, legal, line, undo, redo }) => ({
  log: JSON.stringify(log),
  shown: { fight, legal, line, undo, redo },
});

/** @type {(log: string | null) => Entry[]} */
export function entriesOf(log) {
  const { entries = [] } = JSON.parse(log ?? "{}");
  return entries.map((/** @type {Json} */ { change, seed, given, ...entry }, /** @type {number} */ index) => ({
    ...entry,
    number: index + 1,
  }));
}

/** @type {(fight: Fight) => string} */
export const turnOf = ({ round, acting }) => JSON.stringify([round, acting]);

/**
 * An ask stays in view until its answer has been heard, so that prompts follow each other without a flicker.
 * @type {(kept: Kept, shown: Shown, entries: Entry[]) => View}
 */
export function viewOf({ revision, outbox: [move] }, shown, entries) {
  const { ask = null, rolled = [] } = (move?.progress.ask ? move.progress : move?.before) ?? {};
  return {
    ...shown,
    ...{ revision, table: null, role: "gm", yours: shown.fight.order, offered: [] },
    ...{ log: entries.slice(-RECENT_ENTRIES), entries: entries.length, ask, rolled, asking: ask },
  };
}
