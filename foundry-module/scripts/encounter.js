/** The combat tracker's encounter, as a fight that the rules can play out. Writes nothing. @import { Json } from "./shared/protocol.js" */

import { t } from "./foundry.js";
import { host } from "./hosts/host.js";
import { combatantOf, rulesInForce } from "./request.js";
import { call } from "./service.js";
import { conditionsOf } from "./statuses.js";

/** By token disposition. Neutral and secret tokens take no side. @type {Record<number, string | undefined>} */
const SIDES = { 1: "friendly", [-1]: "hostile" };

/** @param {Combatant} combatant */
const sideOf = ({ token }) => SIDES[token?.disposition ?? 0];

/** @param {Combatant} combatant */
function whyLeftOut(combatant) {
  if (!combatant.actor) return t("ahead.noActor");
  if (combatant.isDefeated) return t("ahead.defeated");
  return host.unsupported(combatant.actor) ?? (sideOf(combatant) ? null : t("ahead.noSide"));
}

/**
 * @param {Combat} combat
 * @param {Set<string>} notes is given what the GM should know of the reading, even if it fails
 * @returns {Promise<Json>} a fight that has not started, so that each run throws all of its own dice
 */
export async function fightOf({ turns, started, turn }, notes) {
  if (!host.arms) throw new Error(t("ahead.noArms", { system: game.system.title }));
  const from = started ? (turn ?? 0) : 0;
  /** @type {Json[]} */
  const joins = [];
  for (const combatant of [...turns.slice(from), ...turns.slice(0, from)]) {
    const { actor, id, token } = combatant;
    const [name, why] = [(token?.name ?? combatant.name ?? "").slice(0, 200), whyLeftOut(combatant)];
    if (why) notes.add(t("ahead.leftOut", { name, why }));
    if (why || !actor) continue;
    const sheet = combatantOf(actor, { pools: host.pools(actor), conditions: conditionsOf(actor) });
    const arms = host.arms(actor, (note) => notes.add(note));
    joins.push({
      kind: "join",
      who: id,
      side: t(`ahead.${sideOf(combatant)}`),
      combatant: { ...sheet, ...arms, name },
    });
  }
  if (new Set(joins.map(({ side }) => side)).size < 2) throw new Error(t("ahead.oneSide"));
  const order = started ? [{ kind: "reorder", order: joins.map(({ who }) => who) }] : [];
  // The players' side comes first, and twins keep their numbers, whoever's turn it is.
  const isHostile = (/** @type {Json} */ { side }) => Number(side === t("ahead.hostile"));
  joins.sort((one, other) => isHostile(one) - isHostile(other) || one.who.localeCompare(other.who));
  const commands = [...joins, ...order];
  const options = { ...host.simulated?.(), ...rulesInForce() };
  return (await call("fight.play", { ruleset: host.ruleset, options, commands, seed: "look" })).fight;
}
