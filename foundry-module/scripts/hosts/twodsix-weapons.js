/** What a Twodsix actor fights with. @import { Json } from "../shared/protocol.js" */

import { t } from "../foundry.js";
import { itemsOf, whole } from "./host.js";

const UNTRAINED = -3;
const PLAIN_DICE = /^\d+d6?([+-]\d+)?$/i;

/** @type {NonNullable<import("./host.js").Host["arms"]>} */
export function arms(actor, tell) {
  tell(t("ahead.twodsixUnread"));
  const skills = itemsOf(actor, "skills");
  const carried = itemsOf(actor, "weapon").filter(({ system }) => system.equipped === "equipped");
  const weapons = carried.flatMap((weapon) => {
    const { name, system } = weapon;
    const damage = String(system.damage).replaceAll(" ", "");
    if (!PLAIN_DICE.test(damage)) {
      tell(t("ahead.oddDamage", { name: actor.name, weapon: name }));
      return [];
    }
    const level = whole(skills.find(({ id }) => id === system.skill)?.system.value) ?? UNTRAINED;
    const melee = weapon.isMeleeWeapon?.() ?? /melee/i.test(system.range);
    return { name, damage, skill: level + (whole(system.skillModifier) ?? 0), melee };
  });
  return { weapons };
}
