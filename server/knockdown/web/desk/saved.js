/**
 * A saved fight of any length. The rules take only so much in one message, so the page keeps the oldest entries on a
 * shelf, and sends in their place the fight that they came to.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Rules } from "./rules.js"
 * @import { Entry } from "./types.js"
 *
 * @typedef {Json & {shelf: string[]}} Opened a result of `log.open`. `shelf` has lists of entries, as JSON text.
 */

import { Refusal } from "../../shared_js/client.js";

const OVER_LIMIT = -32003;
const MOST_BYTES = 1_000_000; // a longer message would cost the connection
const PART_BYTES = 300_000;

/** @param {unknown} value */
const bytesOf = (value) => new TextEncoder().encode(JSON.stringify(value)).length;

/** @param {unknown} error */
export const isTooLong = (error) => error instanceof Refusal && error.data.limit === "log";

/** @type {(rules: Rules, method: string, params: Json) => Promise<Json>} */
export async function callWithLog(rules, method, params) {
  if (bytesOf(params) <= MOST_BYTES) return rules.call(method, params);
  throw new Refusal({ code: OVER_LIMIT, message: "That is too much to send at once.", data: { limit: "log" } });
}

/**
 * Takes entries off the front. Redo and the undoing of corrections go with them, since each holds a copy of entries.
 * @param {Rules} rules
 * @param {Json} log in any format
 * @param {number} count
 * @returns {Promise<{log: Json, shelved: string}>}
 */
export async function shelve(rules, { corrections, undone, ...log }, count) {
  const list = listName(log);
  const front = await callWithLog(rules, "log.open", { log: { ...log, [list]: log[list].slice(0, count) } });
  const { entries, earlier } = front.log;
  const sum = { entries: (earlier?.entries ?? 0) + entries.length, fight: front.fight };
  return { log: { ...log, earlier: sum, [list]: log[list].slice(count) }, shelved: JSON.stringify(entries) };
}

/** As Notepad or PowerShell may have saved it. @param {Blob} file */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [first, second] = bytes;
  if (first === 0xff || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** The released page called them moves. @param {Json} log */
const listName = (log) => (log?.format === 1 ? "moves" : "entries");

/**
 * @param {Rules} rules
 * @param {string} text of a file, or from storage
 * @param {boolean} [hasShelf] whether its first entries are at hand
 * @returns {Promise<Opened>} or rejects, naming the cause
 */
export async function openSaved(rules, text, hasShelf = false) {
  let log;
  try {
    log = JSON.parse(text);
  } catch {
    throw new Error("It is not valid JSON: it was cut short or changed, or is not a saved fight.");
  }
  if (log?.knockdown !== "fight") throw new Error("That is not a saved fight. For a character, use Add on Fighters.");
  if (log.earlier && !hasShelf) throw new Error("That is only the end of a saved fight.");
  const shelf = [];
  const list = log[listName(log)];
  if (Array.isArray(list) && bytesOf(log) > MOST_BYTES) {
    for (const count of parts(list).slice(0, -1)) {
      const next = await shelve(rules, log, count);
      shelf.push(next.shelved);
      log = next.log;
    }
    log = { ...log, corrections: undefined, undone: undefined };
  }
  return { ...(await callWithLog(rules, "log.open", { log })), shelf };
}

/** How many entries go in each part. They are counted from the end, so that the last part is full. @param {unknown[]} list */
function parts(list) {
  const counts = [0];
  let bytes = 0;
  for (const size of list.map(bytesOf).reverse()) {
    if (counts[0] && bytes + size > PART_BYTES) {
      counts.unshift(0);
      bytes = 0;
    }
    bytes += size;
    counts[0] += 1;
  }
  return counts;
}

/** The whole fight, as the text of a file. @type {(log: string, shelf: string[]) => string} */
export function joined(log, shelf) {
  if (!shelf.length) return log;
  try {
    return rejoined(log, shelf);
  } catch {
    return [...shelf, log].join("\n"); // damaged, but still all that there is
  }
}

/** @type {(log: string, shelf: string[]) => string} */
function rejoined(log, shelf) {
  const { earlier, entries, ...rest } = JSON.parse(log);
  for (const splice of [...(rest.corrections ?? []), ...(rest.undone ?? [])]) splice.at += earlier.entries;
  return JSON.stringify({ ...rest, entries: [...shelf.flatMap((part) => JSON.parse(part)), ...entries] });
}

/** @type {(entries: Json[], first: number) => Entry[]} */
const numbered = (entries, first) =>
  entries.map(({ change, seed, given, ...entry }, index) => ({ ...entry, number: first + index }));

/** @type {(log: string | null) => {entries: Entry[], count: number}} */
export function entriesOf(log) {
  const { entries = [], earlier } = JSON.parse(log ?? "{}");
  const before = earlier?.entries ?? 0;
  return { entries: numbered(entries, before + 1), count: before + entries.length };
}

/** They can be read, but no longer corrected. @type {(shelf: string[]) => Entry[]} */
export const shelvedEntries = (shelf) =>
  numbered(
    shelf.flatMap((part) => JSON.parse(part)),
    1,
  ).map(({ commands, ...entry }) => entry);
