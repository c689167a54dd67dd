/**
 * Which rolls are put to a person, and to whom.
 * @import { Ask, Choice } from "./shared/protocol.js"
 * @import { Entry } from "./stored.js"
 */

import { overridesOf } from "./flags.js";
import { actorAt, ID, playersOf } from "./foundry.js";
import { description } from "./service.js";
import { labelled } from "./shared/working.js";

/** @param {Actor} actor */
export const rollerOf = (actor) => overridesOf(actor).roller ?? game.settings.get(ID, "roller");

/**
 * The purposes that a person answers. A player who is not there is rolled for. An attack's damage is asked for even
 * from an NPC, since the GM may be about to apply it in the game system's own way.
 * @type {(actor: Actor, entry: Entry, everything?: boolean) => Choice["id"][] | undefined}
 */
export function askedRolls(actor, { attack, blind, ahead = {}, reopened, rollsRest }, everything = false) {
  const roller = rollerOf(actor);
  const present = !blind?.includes(actor.uuid) && playersOf(actor).some((user) => user.active);
  const attacker = attack && actorAt(attack.from);
  const theirs = everything || (!rollsRest && (roller === "gm" || (roller === "owner" && present)));
  const foes = everything || (!rollsRest && attacker && rollerOf(attacker) !== "automatic");
  return description?.purposes
    .filter(({ id, own, attackers, referee }) => {
      return referee || (own && theirs) || (attackers && foes) || id in ahead || id === reopened;
    })
    .map(({ id }) => id);
}

/** As it is stored, for browsers that lack the description. @type {(ask: Ask) => Ask} */
export const marked = (ask) => ({
  ...labelled(ask, description),
  attackers: description?.purposes.find(({ id }) => id === ask.purpose)?.attackers,
});

/**
 * The actor whose owner throws the dice.
 * @type {(actor: Actor, entry: Pick<Entry, "attack">, ask?: Ask) => Actor | null}
 */
export const throwerOf = (actor, { attack }, ask) => (ask?.attackers && attack ? actorAt(attack.from) : actor);
