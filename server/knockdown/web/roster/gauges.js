/**
 * A fighter's wounds, as the game's gauges measure them. A player's view of someone else has none.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @typedef {{text: string, share: number | null}} Gauge `share` is what is left, if the most is known
 */

import { h } from "../../shared_js/dom.js";

/** @type {(sheet: Json, path: string) => any} */
const at = (sheet, path) => path.split(".").reduce((branch, name) => branch?.[name], sheet);

/** @type {(game: Description, sheet: Json) => Gauge[]} */
export function gaugesOf({ gauges, wound_levels: levels = [] }, sheet) {
  const level = levels.findIndex(({ id }) => id === sheet.level);
  const wound = level < 0 ? [] : [{ text: levels[level].label, share: 1 - level / (levels.length - 1) }];
  const pools = gauges.flatMap(([label, path, most]) => {
    const full = most && at(sheet, most);
    const now = at(sheet, path) ?? full; // a sheet may leave out what has not been spent
    if (!most || now == null || full === 0) return []; // a maximum of 0: they have no such score
    return [{ text: `${label} ${now}${full ? `/${full}` : ""}`, share: full ? now / full : null }];
  });
  return [...wound, ...pools];
}

/** The figures that are down: `HP 7/14`. @type {(game: Description, sheet: Json) => string} */
export const lossesOf = (game, sheet) =>
  gaugesOf(game, sheet)
    .flatMap(({ text, share }) => (share !== null && share < 1 ? [text] : []))
    .join(", ");

/** @param {Gauge} gauge */
export function meter({ share }) {
  if (share === null) return false;
  const left = h("i", { class: share > 2 / 3 ? "good" : share > 1 / 3 ? "warn" : "bad" });
  left.style.width = `${100 * Math.max(0, Math.min(1, share))}%`;
  return h("span", { class: share > 0 ? "meter" : "meter empty" }, left);
}

/**
 * The fields of a sheet that hold present wounds, as against what the character is.
 * @param {Description} game
 */
export const woundFields = ({ gauges, wound_levels: levels = [] }) => [
  ...gauges.filter(([, , most]) => most).map(([, path]) => path.split(".")[0]),
  ...(levels.length ? ["level"] : []),
];
