/**
 * A GM's connection to the service, and the requests made of it. Players' browsers never connect.
 * @import { Description, Done, Json, Waiting } from "./shared/protocol.js"
 * @import { Pools } from "./hosts/host.js"
 */

import { memoryOf, overridesOf } from "./flags.js";
import { guarded, ID, nameOf } from "./foundry.js";
import { host } from "./hosts/host.js";
import { houseRules } from "./settings.js";
import { ServiceClient, Unreachable } from "./shared/client.js";
import { conditionsOf } from "./statuses.js";

/** @type {ServiceClient | null} */
export let client = null;
/** The last one heard. @type {Description | null} */
export let description = null;
let described = false;

export const isReady = () => client?.status === "connected" && described;

/** As people type it: `localhost:3420`, or the table page's own address. @param {string} typed */
export function socketAddress(typed) {
  const address = typed
    .trim()
    .replace(/^http/i, "ws")
    .replace(/#.*/, "")
    .replace(/\/(rpc)?$/, "");
  const whole = address.includes("://") ? address : `ws://${address}`;
  return whole.endsWith("/ws") ? whole : `${whole}/ws`;
}

/** @param {() => void} onChange */
export function connect(onChange) {
  client?.close();
  described = false;
  const changed = async () => {
    described = false;
    try {
      description = await mine.call(`${host.ruleset}.describe`);
      const conditions = JSON.stringify(description?.conditions.map(({ id, label }) => ({ id, label })));
      // Kept in the world, so that players' clients can register the same statuses.
      if (conditions !== game.settings.get(ID, "conditions")) await game.settings.set(ID, "conditions", conditions);
      described = true;
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    } finally {
      onChange();
    }
  };
  const mine = new ServiceClient(
    socketAddress(game.settings.get(ID, "address")),
    game.settings.get(ID, "token").trim(),
    guarded(changed),
  );
  client = mine;
  mine.open();
}

/**
 * Everything but the pools is read afresh.
 * @param {Actor} actor
 * @param {Pools} pools as they were before the events
 * @param {Json} params
 * @returns {Promise<Done | Waiting>}
 */
export async function resolve(actor, pools, params) {
  if (!client || !isReady()) throw new Unreachable("Not connected.");
  const { ignored, added } = overridesOf(actor);
  const sheet = host.combatant(actor, pools);
  const combatant = {
    ...sheet,
    ...(sheet.traits && { traits: [...sheet.traits, ...added], ignored_traits: ignored }),
    name: nameOf(actor).slice(0, 200),
    conditions: conditionsOf(actor),
    memory: memoryOf(actor).memory,
  };
  return client.call(`${host.ruleset}.resolve`, {
    combatant,
    options: { ...host.options?.(), ...houseRules() },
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
  return /** @type {Done} */ (await resolve(actor, host.pools(actor), { events: [] }));
}
