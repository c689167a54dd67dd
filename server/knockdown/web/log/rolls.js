/** A roll that has been made, in words. @import { Desk, Roll } from "../desk/types.js" */

import { choiceLabel } from "../../shared_js/working.js";

/** `Ann: Attack with Axe` @type {(desk: Desk, roll: Roll) => string} */
export function rollName({ view: { fight } }, { who = "", label }) {
  return Object.hasOwn(fight.fighters, who) ? `${fight.fighters[who].name}: ${label}` : label;
}

/** `10 against 12`, or the choice that was made. @type {(desk: Desk, roll: Roll) => string} */
export function rollOutcome({ game }, roll) {
  const { total, target, choice = "" } = roll;
  if (total != null) return target == null ? String(total) : `${total} against ${target}`;
  const labels = Object.fromEntries((game.answers ?? []).map(({ id, label }) => [id, label]));
  return choiceLabel({ ...roll, text: "", choices: [], labels }, choice)
    .replace(":", " with ")
    .replace(/=.*/, "");
}
