/** Twodsix: armor points, then END, STR and DEX, in one update that says nothing of the dice. */

import { Actor } from "../documents.js";
import { clone, merge, randomID } from "../utils.js";

const STATS = ["endurance", "strength", "dexterity"];
export const statuses = ["prone", "stun", "paralysis", "blind", "wounded", "unconscious", "dead"].map((id) => ({
  id,
  name: id,
}));

game.settings.register("twodsix", "ruleset", { default: "CE" });
for (const key of [
  "useWoundedStatusIndicators",
  "lifebloodInsteadOfCharacteristics",
  "showLifebloodStamina",
  "animalsUseHits",
  "robotsUseHits",
  "reduceStatusIcons",
]) {
  game.settings.register("twodsix", key, { default: false });
}

// Later than modules' setup, and into a plain object.
Hooks.once("ready", () =>
  setTimeout(() => {
    if (game.settings.get("twodsix", "reduceStatusIcons"))
      CONFIG.statusEffects = Object.fromEntries(statuses.map((each) => [each.id, each]));
  }),
);

const left = ({ value, damage }) => value - damage;
const hits = (characteristics) => STATS.reduce((sum, key) => sum + left(characteristics[key]), 0);

CONFIG.Actor.documentClass = class extends Actor {
  _preUpdate(changes, options) {
    const { characteristics } = this.system;
    const delta = hits(characteristics) - hits(merge(clone(characteristics), changes.system?.characteristics ?? {}));
    if (delta) options.deltaHits = delta;
  }

  async _onUpdate(_, { deltaHits }, userId) {
    if (!deltaHits || userId !== game.user.id || !game.settings.get("twodsix", "useWoundedStatusIndicators")) return;
    const zeros = STATS.filter((key) => !left(this.system.characteristics[key])).length;
    await this.toggleStatusEffect("dead", { active: zeros === 3 });
    if (zeros === 2) await this.toggleStatusEffect("unconscious", { active: true });
  }

  /** Rolls the damage into the chat, then applies it with or without the dialog. */
  async takeRoll(faces, { dialog = true, cancel = false, damageType = "NONE" } = {}) {
    const damageValue = faces.reduce((sum, face) => sum + face);
    const payload = {
      damageValue,
      damageType,
      armorPiercingValue: 0,
      dice: faces.map((result) => ({ result, active: true })),
    };
    await ChatMessage.create({
      content: "Damage",
      flags: { twodsix: { rollClass: "Damage", transfer: JSON.stringify({ payload }) } },
    });
    if (!dialog) return this.applyDamage(damageValue - this.system.primaryArmor.value);
    const damageId = `damage-${randomID()}`;
    Hooks.call("createDamageDialog", { ...payload, damageId, targetUuid: this.uuid });
    if (cancel) return; // which fires no hook
    const applied = this.applyDamage(damageValue - this.system.primaryArmor.value); // not awaited before the dialog closes
    Hooks.call("destroyDamageDialog", damageId);
    await applied;
  }

  applyDamage(points) {
    const update = {};
    let rest = Math.max(0, points);
    for (const key of STATS) {
      const stat = this.system.characteristics[key];
      const taken = Math.min(rest, left(stat));
      update[`system.characteristics.${key}.damage`] = stat.damage + taken;
      rest -= taken;
    }
    return this.update(update);
  }
};
