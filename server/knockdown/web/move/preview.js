/**
 * Asks the rules what moves would be rolled at, and for a fighter's body.
 * @import { Modifier } from "../../shared_js/protocol.js"
 * @import { Command, Desk } from "../desk/types.js"
 *
 * @typedef {{id: string, label: string, spot?: string, cost?: string, armor?: string, crippled?: boolean}} Part
 * @typedef {{parts: Part[], usual: string}} Body
 * @typedef {{score?: number | string, against?: number, modifiers?: Modifier[], refusal?: string}} Forecast
 */

import { withMinus } from "../ui/words.js";

/** @type {(desk: Desk, params: {commands?: Command[], who?: string}) => Promise<{forecasts: Forecast[], body: Body}>} */
export function preview(desk, params) {
  const { table, fight } = desk.view;
  // A table answers from its own fight, since a player's view of it has no sheets.
  return table ? desk.call("table.preview", params) : desk.call("fight.preview", { fight, ...params });
}

/** `neck −5, All-Out Attack +4` @param {Modifier[]} [modifiers] */
export const reasons = (modifiers = []) =>
  modifiers.map(({ reason, value }) => `${reason} ${value > 0 ? "+" : ""}${withMinus(value)}`).join(", ");
