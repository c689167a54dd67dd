/**
 * An actor, put to the rules.
 * @import { Description, Done, Json, Waiting } from "./shared/protocol.js"
 * @import { Pools } from "./hosts/host.js"
 */

import { houseRulesFor } from "./catching-fire.js";
import { ledgerOf, overridesOf } from "./flags.js";
import { nameOf } from "./foundry.js";
import { host } from "./hosts/host.js";
import { call, description, isReady, loaded } from "./service.js";
import { Unreachable } from "./shared/client.js";
import { conditionsOf } from "./statuses.js";

/** Not every game has styles, and an older service would refuse one. @param {Description | null} description */
export const styleField = (description) => description?.combatant.find(({ id }) => id === "style");

/** @typedef {{pools: Pools, conditions: string[]}} Standing */

export const rulesInForce = () => ({ ...host.options?.(), ...houseRulesFor(description) });

/** The sheet is read afresh. @type {(actor: Actor, standing: Standing) => Json} */
export function combatantOf(actor, { pools, conditions }) {
  const { ignored, added, style } = overridesOf(actor);
  const sheet = host.combatant(actor, pools);
  return {
    ...sheet,
    ...(sheet.traits && { traits: [...sheet.traits, ...added], ignored_traits: ignored }),
    ...(style && styleField(description) && { style }),
    name: nameOf(actor).slice(0, 200),
    conditions,
    memory: ledgerOf(actor).memory,
  };
}

/**
 * @param {Actor} actor
 * @param {Standing} before as it was before the events
 * @param {Json} params
 * @returns {Promise<Done | Waiting>}
 */
export async function resolve(actor, before, params) {
  await loaded();
  if (!isReady()) throw new Unreachable("Not connected.");
  return call(`${host.ruleset}.resolve`, { combatant: combatantOf(actor, before), options: rulesInForce(), ...params });
}

/**
 * Where the actor stands now. Writes nothing.
 * @param {Actor} actor
 */
export async function inspect(actor) {
  const reason = host.unsupported(actor);
  if (reason) throw new Error(reason);
  const now = { pools: host.pools(actor), conditions: conditionsOf(actor) };
  return /** @type {Done} */ (await resolve(actor, now, { events: [] }));
}
