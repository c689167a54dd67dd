/**
 * One fighter at a glance. The game says which figures to show; a player's view of someone else has none.
 * @import { Description, Due, Json } from "../../shared_js/protocol.js"
 * @import { Fighter } from "../desk/types.js"
 * @import { Gauge } from "./gauges.js"
 */

import { h } from "../../shared_js/dom.js";
import { TURN_EVENTS } from "../../shared_js/protocol.js";
import { dueLabel } from "../../shared_js/working.js";
import { t, withMinus } from "../ui/words.js";
import { gaugesOf, meter } from "./gauges.js";

/** @type {Record<string, string>} */
export const STATUSES = { fighting: "Fighting", fled: "Fled", surrendered: "Surrendered" };
/** Outcomes that every game shares. */
const DOWN = ["dead", "unconscious"];

/** @type {(fighter: Fighter) => string[]} */
export const conditionsOf = ({ combatant }) => combatant.conditions ?? [];

/** @param {Fighter} fighter */
export const isOut = (fighter) =>
  (fighter.status ?? "fighting") !== "fighting" || conditionsOf(fighter).some((id) => DOWN.includes(id));

/** @param {Gauge} each */
const gauge = (each) =>
  h("span", { class: (each.share ?? 1) > 0 ? "gauge" : "gauge spent" }, `${each.text} `, meter(each));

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
  const [bars, states] = [gaugesOf(game, combatant).map(gauge), chips(game, fighter)];
  const scores = (game.scores ?? [])
    .filter(([, id]) => effects[id] != null && !isOut(fighter))
    .map(([label, id]) => h("span", {}, `${label} `, h("b", {}, withMinus(effects[id])), " "));
  if (effects.can_defend === false && !isOut(fighter)) scores.unshift(h("b", { class: "spent" }, "No defense "));
  return [
    bars.length > 0 && h("div", { class: "gauges" }, bars),
    scores.length > 0 && h("p", { class: "scores" }, scores),
    states.length > 0 && h("ul", { class: "chips" }, states),
  ];
}
