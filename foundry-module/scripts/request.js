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

/**
 * The sheet is read afresh.
 * @param {Actor} actor
 * @param {{pools: Pools, conditions: string[]}} before as they were before the events
 * @param {Json} params
 * @returns {Promise<Done | Waiting>}
 */
export async function resolve(actor, { pools, conditions }, params) {
  await loaded();
  if (!isReady()) throw new Unreachable("Not connected.");
  const { ignored, added, style } = overridesOf(actor);
  const sheet = host.combatant(actor, pools);
  const combatant = {
    ...sheet,
    ...(sheet.traits && { traits: [...sheet.traits, ...added], ignored_traits: ignored }),
    ...(style && styleField(description) && { style }),
    name: nameOf(actor).slice(0, 200),
    conditions,
    memory: ledgerOf(actor).memory,
  };
  return call(`${host.ruleset}.resolve`, {
    combatant,
    options: { ...host.options?.(), ...houseRulesFor(description) },
    ...params,
  });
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
