/** What a Twodsix actor fights with, and in. @import { Json } from "../shared/protocol.js" */

import { t } from "../foundry.js";
import { hostSetting } from "../settings.js";
import { itemsOf, systemOf, whole } from "./host.js";

const UNTRAINED = -3;
const MOST_POINTS = 100;
const DICE_OR_POINTS = /^([1-9]\d*d6?([+-]\d+)?|[1-9]\d{0,3})$/i;

const points = (/** @type {unknown} */ value) => Math.max(0, Math.min(MOST_POINTS, whole(value) ?? 0));

/** The host's own Unarmed is often `max(@characteristics.strength.mod, 1)`. @type {(actor: Actor, formula: unknown) => string} */
const workedOut = (actor, formula) =>
  String(formula)
    .replaceAll(" ", "")
    .replace(/@characteristics\.(\w+)\.mod/g, (all, key) => systemOf(actor).characteristics[key]?.mod ?? all)
    .replace(/max\((-?\d+),(-?\d+)\)/, (_, one, other) => String(Math.max(one, other)))
    .replace("+-", "-");

/**
 * The host has added up what is worn. Its second figure is extra, against the damage types that each piece lists.
 * @type {(actor: Actor, tell: (note: string) => void) => Json | undefined}
 */
function armorOf(actor, tell) {
  const ruleset = hostSetting("twodsix", "ruleset");
  if (ruleset === "CT") return void tell(t("ahead.classicArmor"));
  const { primaryArmor, secondaryArmor } = systemOf(actor);
  const primary = ruleset === "CU" ? 0 : (primaryArmor?.value ?? 0);
  /** @type {(type: string) => number} */
  const against = (type) => /** @type {Json} */ (actor).getSecondaryProtectionValue?.(type) ?? 0;
  const [laser, { name }] = [against("laser"), actor];
  const worn = itemsOf(actor, "armor").filter(({ system }) => system.equipped === "equipped");
  /** @type {string[]} */
  const types = [secondaryArmor, ...worn.map(({ system }) => system.secondaryArmor)].flatMap(
    (each) => each?.protectionTypes ?? [],
  );
  if (types.some((type) => type !== "laser" && against(type) > 0)) tell(t("ahead.otherArmor", { name }));
  if ([primary, laser].some((value) => value > 0 && value < 1)) tell(t("ahead.fractionArmor", { name }));
  return { rigid: points(primary), laser: points(laser) };
}

/** @type {NonNullable<import("./host.js").Host["arms"]>} */
export function arms(actor, tell) {
  tell(t("ahead.twodsixUnread"));
  const skills = itemsOf(actor, "skills");
  const carried = itemsOf(actor, "weapon").filter(({ system }) => system.equipped === "equipped");
  const weapons = carried.flatMap((weapon) => {
    const { name, system } = weapon;
    const dice = workedOut(actor, system.damage);
    if (!DICE_OR_POINTS.test(dice)) {
      tell(t("ahead.oddDamage", { name: actor.name, weapon: name }));
      return [];
    }
    const piercing = points(workedOut(actor, system.armorPiercing));
    const damage = [dice, piercing && `AP ${piercing}`, system.damageType === "laser" && "laser"].filter(Boolean);
    const level = whole(skills.find(({ id }) => id === system.skill)?.system.value) ?? UNTRAINED;
    const melee = weapon.isMeleeWeapon?.() ?? /melee/i.test(system.range);
    return { name, damage: damage.join(" "), skill: level + (whole(system.skillModifier) ?? 0), melee };
  });
  return { weapons, armor: armorOf(actor, tell) };
}
