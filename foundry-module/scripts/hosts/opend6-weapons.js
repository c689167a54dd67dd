/** What an OpenD6 Space actor fights with. Scores are in pips. @import { Json } from "../shared/protocol.js" */

import { t } from "../foundry.js";
import { itemsOf, systemOf, whole } from "./host.js";

/** The top of each of the host's bands. @type {Record<string, number | undefined>} */
const DIFFICULTIES = { VERY_EASY: 5, EASY: 10, MODERATE: 15, DIFFICULT: 20, VERY_DIFFICULT: 25, HEROIC: 30 };
const USUAL_DIFFICULTY = 10;

/** The host stores the kind in the language of whoever chose it. @param {string} subtype */
const isMelee = (subtype) =>
  /melee/i.test(subtype) || ["OD6S", "NONEX_IST_OD6S"].some((each) => subtype === game.i18n.localize(`${each}.MELEE`));

/** @type {(actor: Actor, tell: (note: string) => void, dieCode: (pips: number) => string) => Json} */
export function arms(actor, tell, dieCode) {
  tell(t("ahead.openD6Unread"));
  const { attributes, strengthdamage } = systemOf(actor);
  const learned = [...itemsOf(actor, "specialization"), ...itemsOf(actor, "skill")];
  const attribute = (/** @type {string} */ name) => whole(attributes[String(name).toLowerCase()]?.score) ?? 0;
  const added = (/** @type {string[]} */ ...names) =>
    whole(learned.find(({ name }) => names.includes(name))?.system.score) ?? 0;
  const code = (/** @type {number} */ pips) => (dieCode(pips).startsWith("0D") ? undefined : dieCode(pips));
  const weapons = itemsOf(actor, "weapon").flatMap(({ name, system }) => {
    if (!system.equipped?.value) return [];
    const { stats, damage: dealt, subtype, difficulty } = system;
    const melee = isMelee(subtype);
    const strength = (melee ? dealt.str : dealt.muscle) ? (whole(strengthdamage?.score) ?? 0) : 0;
    const skill = code(attribute(stats.attribute) + added(stats.specialization, stats.skill));
    const damage = code((whole(dealt.score) ?? 0) + strength);
    if (!skill || !damage) {
      tell(t("ahead.oddDamage", { name: actor.name, weapon: name }));
      return [];
    }
    const band = DIFFICULTIES[String(difficulty).split("DIFFICULTY_").at(-1) ?? ""] ?? USUAL_DIFFICULTY;
    return {
      name,
      skill,
      damage,
      type: dealt.type === "e" ? "energy" : "physical",
      ...(melee && { difficulty: band }),
    };
  });
  return { weapons, perception: code(attribute("per")), dodge: code(attribute("agi") + added("Dodge")) };
}
