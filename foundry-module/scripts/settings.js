/** @import { Json } from "./shared/protocol.js" */

import { ID } from "./foundry.js";
import { host } from "./hosts/host.js";

export const ROLLERS = ["owner", "gm", "automatic"];
const SOURCES = ["automatic", "service", "built-in"];
export const USUAL_ADDRESS = "ws://127.0.0.1:3420/ws";

/** Whether this game system's attack rolls can be heard. */
export const tellsOfAttacks = () => "watchRolls" in host;

/** Whether a hit rolled on a sheet starts an exchange. */
export const runsAttacks = () => tellsOfAttacks() && game.settings.get(ID, "attacks");

/**
 * @param {{reconnect: () => void, statusesChanged: () => void, leadChanged: () => void, attacksChanged: () => void}} on
 */
export function registerSettings(on) {
  define("attacks", { config: tellsOfAttacks(), type: Boolean, default: false, onChange: on.attacksChanged });
  define("roller", { type: String, default: "owner", choices: choices("roller", ROLLERS) });
  define("confirm", { type: Boolean, default: false });
  define("cards", { type: String, default: "all", choices: choices("cards", ["all", "changes"]) });
  define("staleMinutes", { type: Number, default: 30 });
  // These say where this browser finds the rules. World settings can be read by players: not the token.
  const connection = { scope: "client", type: String, onChange: on.reconnect };
  define("rules", { ...connection, default: "automatic", choices: choices("rules", SOURCES) });
  define("address", { ...connection, default: USUAL_ADDRESS });
  define("token", { ...connection, default: "" });
  define("houseRules", { config: false, type: String, default: "{}" });
  define("conditions", { config: false, type: String, default: "[]", onChange: on.statusesChanged });
  define("metFire", { config: false, type: Boolean, default: false });
  define("offeredAttacks", { config: false, type: Boolean, default: false, onChange: on.attacksChanged });
  define("lead", { config: false, type: String, default: "", onChange: on.leadChanged });
}

/**
 * @param {string} key
 * @param {Json} data
 */
export function define(key, data) {
  const text = { name: `KNOCKDOWN.settings.${key}.name`, hint: `KNOCKDOWN.settings.${key}.hint` };
  const visible = data.config !== false;
  game.settings.register(ID, /** @type {any} */ (key), {
    scope: "world",
    config: visible,
    ...(visible && text),
    ...data,
  });
}

/**
 * @param {string} key
 * @param {string[]} values
 */
function choices(key, values) {
  return Object.fromEntries(values.map((value) => [value, `KNOCKDOWN.settings.${key}.${value}`]));
}

/**
 * Another package's setting, which this version of it may not have.
 * @param {string} namespace
 * @param {string} key
 * @returns {any}
 */
export function hostSetting(namespace, key) {
  const settings = /** @type {any} */ (game.settings);
  return settings.settings.has(`${namespace}.${key}`) ? settings.get(namespace, key) : undefined;
}

/** @returns {Json} */
export const houseRules = () => JSON.parse(game.settings.get(ID, "houseRules"));
