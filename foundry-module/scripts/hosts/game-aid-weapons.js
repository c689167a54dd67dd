/**
 * The Melee and Ranged tables of a Game Aid actor, in one form for both its versions.
 * @import { Json } from "../shared/protocol.js"
 *
 * @typedef {object} Row one way to use a weapon, with its figures as the sheet spells them
 * @property {string} name
 * @property {string} mode
 * @property {string} rolledAs how the Game Aid names it in a roll: `Axe (Swung)`
 * @property {boolean} isRanged
 * @property {boolean} isAtHand not if its equipment is unequipped, or left behind
 * @property {number | undefined} level
 * @property {string} damage
 * @property {string} parry
 * @property {string} block
 * @property {string} shots
 * @property {string} rcl
 * @property {string} st
 * @property {Record<string, string>} handling reach, range, Acc, RoF and Bulk
 */

import { flatten, LONGEST_NAME, withoutLinks } from "./game-aid-sheet.js";
import { systemOf, whole } from "./host.js";

const HANDLING = ["reach", "range", "acc", "rof", "bulk"];

/** @param {unknown} value */
const text = (value) =>
  String(value ?? "")
    .trim()
    .slice(0, LONGEST_NAME);

/** The Game Aid leaves a name's links out of its rolls. @param {unknown} name */
export const plainName = (name) =>
  text(
    String(name ?? "")
      .replace(/\[[^\]]*\]/g, "")
      .replace(/ +/g, " "),
  );

/** 1.0 keeps each figure in parts, and the sheet's spelling beside them. @param {Json} attack */
const fromModel = (attack) => ({
  name: attack._displayName,
  mode: attack.mode,
  equipped: attack.item?.system?.equipped,
  level: attack.level,
  damage: attack.damage,
  st: attack.st,
  parry: attack.parryText,
  block: attack.blockText,
  shots: attack.shotsText,
  rcl: attack.recoilText,
  ...Object.fromEntries(HANDLING.map((figure) => [figure, attack[`${figure}Text`]])),
});

/** @type {(row: Json, isRanged: boolean, stowed: Set<string>) => Row} */
function read(row, isRanged, stowed) {
  const [name, mode] = [plainName(row.name), text(row.mode)];
  // A weapon may list several damages. The others are follow-ups or choices, which are the GM's.
  const [damage] = row.damage && typeof row.damage === "object" ? row.damage : [row.damage];
  return {
    name: name || text(withoutLinks(String(row.name ?? ""))) || "Weapon",
    mode,
    rolledAs: mode ? `${name} (${mode})` : name,
    isRanged,
    isAtHand: row.equipped ?? !stowed.has(name),
    level: whole(row.level),
    damage: text(damage).replace(/^\[(?:"[^"]*")? ?([^[\]]*)\]$/, "$1"),
    parry: text(row.parry),
    block: text(row.block),
    shots: text(row.shots),
    rcl: text(row.rcl),
    st: text(row.st),
    handling: Object.fromEntries(HANDLING.map((figure) => [figure, text(row[figure])])),
  };
}

/** 0.18 ties a weapon to its equipment only by name. One in hand outweighs a spare. @param {Json} equipment */
function stowedIn({ carried, other }) {
  const names = new Set([...flatten(carried), ...flatten(other)].map(({ name }) => plainName(name)));
  for (const { name, equipped } of flatten(carried)) if (equipped) names.delete(plainName(name));
  return names;
}

/** @param {Actor} actor @returns {Row[]} */
export function rowsOf(actor) {
  const system = systemOf(actor);
  const stowed = stowedIn(system.meleeV2 ? {} : (system.equipment ?? {}));
  return ["melee", "ranged"].flatMap((table) => {
    const rows = /** @type {Json[]} */ (system[`${table}V2`]?.map(fromModel) ?? flatten(system[table]));
    return rows.map((row) => read(row, table === "ranged", stowed));
  });
}

/**
 * No sheet says what a ranged weapon sends. A gun has both a magazine and Recoil, in any language.
 * @param {Row} row
 */
export function sentBy({ isRanged, name, shots, rcl }) {
  if (!isRanged) return "melee";
  if (/^t/i.test(shots)) return "thrown";
  return whole(shots) && whole(rcl) && !/bow\b|sling/i.test(name) ? "bullet" : "missile";
}
