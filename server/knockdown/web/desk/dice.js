/**
 * Whose dice are thrown, and whose are asked for.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @import { Dice, DiceSetting, Fight } from "./types.js"
 */

import { keepSetting, setting } from "./settings.js";

/** @type {Record<Dice, string>} */
export const DICE_LABELS = {
  thrown: "Roll for me, and ask for choices",
  real: "I roll my own dice",
  auto: "Roll and choose for me",
};

/** @type {(dice: unknown) => dice is Dice} */
const isDice = (dice) => typeof dice === "string" && Object.hasOwn(DICE_LABELS, dice);

/** @type {(place: string) => DiceSetting} */
export function diceSetting(place) {
  const all = setting("dice") ?? (setting("ownDice") === "true" ? "real" : "thrown"); // the released page had only that
  /** @type {[string, Dice][]} */
  let own = [];
  try {
    own = Object.entries(JSON.parse(setting(`dice.${place}`) ?? "{}")).filter(([, dice]) => isDice(dice));
  } catch {
    // Damaged, so everyone follows the general setting.
  }
  return { all: isDice(all) ? all : "thrown", fighters: Object.fromEntries(own) };
}

/** @type {(place: string, dice: Dice | null, who?: string) => void} */
export function keepDice(place, dice, who) {
  if (who === undefined) return keepSetting("dice", dice ?? "thrown");
  keepSetting(`dice.${place}`, JSON.stringify({ ...diceSetting(place).fighters, [who]: dice ?? undefined }));
}

/** @param {string} place */
export const forgetDice = (place) => keepSetting(`dice.${place}`, "{}");

/**
 * The `ask` of a request. Someone with a fighting style makes their own choices.
 * @type {(dice: DiceSetting, game: Description, fight: Fight, joining?: string[]) => Json | boolean}
 */
export function askFor({ all, fighters }, { purposes, questions = [] }, fight, joining = []) {
  const referees = purposes.filter(({ referee }) => referee).map(({ id }) => id);
  const asks = { real: true, thrown: [...referees, ...questions], auto: referees };
  /** @param {string} who */
  const diceOf = (who) => {
    if (Object.hasOwn(fighters, who)) return fighters[who];
    return all === "thrown" && fight.fighters[who]?.combatant?.style ? "auto" : all;
  };
  if (fight.order.every((who) => diceOf(who) === all)) return asks[all];
  return Object.fromEntries([...fight.order, ...joining].map((who) => [who, asks[diceOf(who)]]));
}
