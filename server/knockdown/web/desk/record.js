/**
 * All that the browser keeps of one game's fight.
 * @import { Answer, Ask, Description, Json } from "../../shared_js/protocol.js"
 * @import { Entry, Fight, Roll, View } from "./types.js"
 *
 * @typedef {{given: Record<string, Answer>, ask?: Ask, rolled?: Roll[]}} Progress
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
 * @typedef {Pick<View, "fight" | "legal" | "line" | "added" | "undo" | "redo">} Shown
 * @typedef {{id: string, label: string, why: string, error: {code: number, message: string, data?: Json}}} Refusal
 *
 * @typedef {object} Kept
 * @property {number} format
 * @property {number} stamp
 * @property {number} revision
 * @property {string | null} log the saved fight as JSON text; null before its first move
 * @property {string[]} shelf its oldest entries, once it has outgrown a message
 * @property {Shown | null} shown the rules' last word on it, so that it can be drawn while they are away
 * @property {Description | null} game
 * @property {Move[]} outbox
 * @property {{what: string, seen: number, at: number, id: string}[]} recent moves taken, to know a repeat by
 * @property {Refusal[]} refused
 * @property {{text: string, why: string} | null} damaged what could not be opened, until it is
 *   thrown away
 */

import { setting } from "./settings.js";
import { Store } from "./store.js";

const FORMAT = 1;
export const RECENT_ENTRIES = 60;

/** @type {(log: string | null, more?: Partial<Kept>) => Kept} */
const fresh = (log, more) => ({
  ...{ format: FORMAT, stamp: 0, revision: 0, log, shown: null, game: null },
  ...{ shelf: [], outbox: [], recent: [], refused: [], damaged: null },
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
    [stored.shelf, stored.outbox, stored.recent, stored.refused].every(
      (list) => Array.isArray(list) && list.every(Boolean),
    ) &&
    stored.outbox.every((/** @type {Move} */ move) => move.progress && move.params) &&
    (stored.log === null || typeof stored.log === "string");
  if (isWhole) return stored;
  if (typeof stored?.log === "string")
    return fresh(stored.log, Array.isArray(stored.shelf) ? { shelf: stored.shelf } : {});
  return fresh(null, { damaged: { text: JSON.stringify(stored), why: "It is damaged." } });
}

/** @type {(game: string, onOtherTab?: () => void) => Store<Kept>} */
export const storeOf = (game, onOtherTab = () => {}) =>
  new Store(`fight.${game}`, (stored) => recordFrom(game, stored), onOtherTab);

/** @type {(result: Json) => Pick<Kept, "log" | "shown">} */
export const keptOf = ({ log, fight, legal, line, added, undo, redo }) => ({
  log: JSON.stringify(log),
  shown: { fight, legal, line, added, undo, redo },
});

/** @type {(fight: Fight) => string} */
export const turnOf = ({ round, acting }) => JSON.stringify([round, acting]);

/**
 * An ask stays in view until its answer has been heard, so that prompts follow each other without a flicker.
 * @type {(kept: Kept, shown: Shown, read: {entries: Entry[], count: number}) => View}
 */
export function viewOf({ revision, outbox: [move] }, shown, { entries, count }) {
  const { ask = null, rolled = [] } = (move?.progress.ask ? move.progress : move?.before) ?? {};
  return {
    ...shown,
    ...{ revision, table: null, role: "gm", yours: shown.fight.order, offered: [] },
    ...{ log: entries.slice(-RECENT_ENTRIES), entries: count, ask, rolled, asking: ask },
  };
}
