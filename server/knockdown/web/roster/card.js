/**
 * One fighter at a glance. The game says which figures to show; a player's view of someone else has none.
 * @import { Description, Due, Json } from "../../shared_js/protocol.js"
 * @import { Fighter } from "../desk/types.js"
 */

import { h } from "../../shared_js/dom.js";
import { TURN_EVENTS } from "../../shared_js/protocol.js";
import { dueLabel } from "../../shared_js/working.js";
import { t } from "../ui/words.js";

/** @type {Record<string, string>} */
export const STATUSES = { fighting: "Fighting", fled: "Fled", surrendered: "Surrendered" };
/** Outcomes that every game shares. */
const DOWN = ["dead", "unconscious"];

/** @type {(sheet: Json, path: string) => any} */
const at = (sheet, path) => path.split(".").reduce((branch, name) => branch?.[name], sheet);

/** @type {(fighter: Fighter) => string[]} */
export const conditionsOf = ({ combatant }) => combatant.conditions ?? [];

/** @param {Fighter} fighter */
export const isOut = (fighter) =>
  (fighter.status ?? "fighting") !== "fighting" || conditionsOf(fighter).some((id) => DOWN.includes(id));

/** @type {(text: string, share: number | null) => HTMLElement} */
function gauge(text, share) {
  const left = h("i", { class: Number(share) > 2 / 3 ? "good" : Number(share) > 1 / 3 ? "warn" : "bad" });
  left.style.width = `${100 * Math.max(0, Math.min(1, Number(share)))}%`;
  const spent = share !== null && share <= 0;
  return h("span", { class: spent ? "gauge spent" : "gauge" }, `${text} `, share !== null && h("span", {}, left));
}

/** @type {(game: Description, sheet: Json) => HTMLElement[]} */
function gauges({ gauges, wound_levels: levels = [] }, sheet) {
  const level = levels.findIndex(({ id }) => id === sheet.level);
  const wound = level < 0 ? [] : [gauge(levels[level].label, 1 - level / (levels.length - 1))];
  const pools = gauges.flatMap(([label, path, most]) => {
    const [now, full] = [at(sheet, path), most && at(sheet, most)];
    if (!most || now == null || full === 0) return []; // a maximum of 0: they have no such score
    return [gauge(`${label} ${now}${full ? `/${full}` : ""}`, full ? now / full : null)];
  });
  return [...wound, ...pools];
}

/** @type {(due: Due) => string} */
const whenDue = (due) =>
  TURN_EVENTS.includes(due.when) ? t(`due.${due.when}`, { label: dueLabel(due, t) }) : dueLabel(due, t);

/** @type {(game: Description, fighter: Fighter) => HTMLElement[]} */
function chips({ conditions }, fighter) {
  /** @type {(text: string, tone?: string) => HTMLElement} */
  const chip = (text, tone = "") => h("li", { class: `chip ${tone}` }, text);
  const { status = "fighting", combatant, crippled = [], tags = [], due = [] } = fighter;
  const shown = conditions.filter(({ id }) => conditionsOf(fighter).includes(String(id)) && id !== combatant.level);
  return [
    ...(status === "fighting" ? [] : [chip(STATUSES[status], "bad")]),
    ...shown.map(({ id, label }) => chip(label, DOWN.includes(String(id)) ? "bad" : "warn")),
    ...crippled.map((/** @type {Json} */ { label }) => chip(`${label} injured`, "bad")),
    ...tags.map((/** @type {string} */ tag) => chip(tag)),
    ...due.map((/** @type {Due} */ each) => chip(whenDue(each), "due")),
  ];
}

/**
 * All of a card but its name.
 * @type {(game: Description, fighter: Fighter) => (HTMLElement | false)[]}
 */
export function figures(game, fighter) {
  const { effects = {}, combatant } = fighter;
  const [bars, states] = [gauges(game, combatant), chips(game, fighter)];
  const scores = (game.scores ?? [])
    .filter(([, id]) => effects[id] != null && !isOut(fighter))
    .map(([label, id]) => h("span", {}, `${label} `, h("b", {}, String(effects[id])), " "));
  if (effects.can_defend === false && !isOut(fighter)) scores.unshift(h("b", { class: "spent" }, "No defense "));
  return [
    bars.length > 0 && h("div", { class: "gauges" }, bars),
    scores.length > 0 && h("p", { class: "scores" }, scores),
    states.length > 0 && h("ul", { class: "chips" }, states),
  ];
}

/**
 * The fields of a sheet that hold present wounds, as against what the character is.
 * @param {Description} game
 */
export const woundFields = ({ gauges, wound_levels: levels = [] }) => [
  ...gauges.filter(([, , most]) => most).map(([, path]) => path.split(".")[0]),
  ...(levels.length ? ["level"] : []),
];
