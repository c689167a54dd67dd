/** The GURPS Game Aid as the module meets it: 0.18, or with a version of 1.0, its typed data model. */

import { Actor } from "../documents.js";
import { ApplyDamageDialog } from "./gurps-dialog.js";
import { rolling } from "./gurps-rolls.js";

export { words } from "./gurps-rolls.js";

const typed = !game.system.version.startsWith("0.");
const POSTURE_DEFENSE = { prone: -3, kneel: -2, crouch: 0, sit: -2, crawl: -3 };
const POSTURES = Object.keys(POSTURE_DEFENSE);
const OTHERS = ["reeling", "exhausted", "bleed", "disabled", "dead", "blind", "deaf", "sleeping", "grapple"];
const ONLY_ICONS = ["burn", "poison", "agony"];

/** By body plan in 0.18. The importers of 1.0 store a role on each location, and know more of them. */
const ROLES = {
  ...{ Arm: "limb", Leg: "limb", Hand: "extremity", Foot: "extremity", Torso: "chest", Groin: "groin" },
  ...(typed && { Eye: "eye", Skull: "skull", Face: "face", Neck: "neck", Vitals: "vitals" }),
};
const roleOf = ({ where, role }) => (typed && role !== undefined ? role : ROLES[where.replace(/^(Left|Right) /, "")]);

const TAGS = {
  ...{ autoAdd: true, allRolls: "all", allAttributesRolls: "attribute", allSkillRolls: "skill" },
  ...{ allSpellRolls: "spell", allAttackRolls: "hit", allMeleeRolls: "melee", allRangedRolls: "ranged" },
  ...{ allDefenseRolls: "defense", allDODGERolls: "dodge", allParryRolls: "parry", allWILLRolls: "will" },
  ...{ allBlockRolls: "block", allSTRolls: "st", allDXRolls: "dx", allIQRolls: "iq", allHTRolls: "ht" },
};
/** The groups of tags that fit each roll. */
const ROLLS = {
  ...Object.fromEntries(["ST", "DX", "IQ", "HT"].map((name) => [name, [name, "Attributes"]])),
  ...{ Will: ["WILL"], skill: ["Skill"], spell: ["Spell"], melee: ["Attack", "Melee"], ranged: ["Attack", "Ranged"] },
  ...{ Dodge: ["Defense", "DODGE"], Parry: ["Defense", "Parry"], Block: ["Defense", "Block"] },
};
game.settings.register("gurps", "use-tagged-modifiers", { default: TAGS });
const tagging = () => game.settings.get("gurps", "use-tagged-modifiers");
const tagsOf = (group) =>
  tagging()
    [`all${group}Rolls`].toLowerCase()
    .split(/\s*,\s*/);

/** 0.18 writes Foundry 14's form even on 13, and 1.0 writes 13's. */
function penalty(id, text, ...groups) {
  const value = [text, `#${id}`, ...groups.map((group) => `#${tagsOf(group)[0]}`), "@combatmod"].join(" ");
  return { key: "system.conditions.self.modifiers", value, ...(typed ? { mode: 2 } : { type: "add" }) };
}

export const statuses = [
  ...Object.entries(POSTURE_DEFENSE).map(([id, mod]) => ({
    id,
    name: id,
    changes: mod ? [penalty(id, `${mod} posture`, "Defense")] : [],
  })),
  ...[...OTHERS, ...ONLY_ICONS].map((id) => ({ id, name: id })),
  ...["stun", "mentalstun"].map((id) => ({ id, name: id, changes: [penalty(id, "-4 stunned", "Defense")] })),
  { id: "severe_pain", name: "severe_pain", changes: [penalty("severe_pain", "-4 in pain", "DX", "IQ")] },
  ...[1, 2, 3, 4].map((level) => ({
    id: `shock${level}`,
    name: `shock${level}`,
    duration: { rounds: 1 },
    changes: [penalty(`shock${level}`, `-${level} shocked`, "DX", "IQ", "Attack", "Spell", "Skill")],
  })),
];

/** 0.18 halves before it takes off encumbrance. 1.0 halves after, and leaves the halved figure in every row. */
function prepareDodge(system, statuses) {
  const slowed = ["reeling", "exhausted"].filter((id) => statuses.has(id));
  for (const id of slowed) system.conditions[id] = true;
  const halved = (dodge) => slowed.reduce((left) => Math.ceil(left / 2), dodge);
  const rows = Object.values(system.encumbrance ?? {});
  for (const row of rows) {
    if (typed) row.dodge = halved(row.dodge);
    if (row.current) system.currentdodge = typed ? row.dodge : Math.max(1, halved(rows[0].dodge) - row.level);
  }
}

CONFIG.time.roundTime = 1;
game.settings.register("gurps", "automatic-onethird", { default: false });

CONFIG.Actor.documentClass = class extends Actor {
  get system() {
    const system = super.system;
    prepareDodge(system, this.statuses);
    if (!typed) return system;
    system.meleeV2 ??= [];
    system.rangedV2 ??= [];
    for (const pool of [system.HP, system.FP])
      Object.defineProperty(pool, "value", { get: () => pool.max - pool.damage });
    Object.defineProperty(system, "ads", { get: () => console.error("system.ads is deprecated") });
    // Entries are live documents, which cannot be serialized.
    system.allAdsV2 = this.data.items.map((item) => ({ ...item, parent: { system } }));
    system.allSkillsV2 = [];
    return system;
  }

  prepareBaseData(system) {
    system.conditions = { ...system.conditions, self: { modifiers: [] } };
  }

  /** 0.18 redraws after every preparation, whatever the update asked for. */
  prepareData(options) {
    super.prepareData(typed ? options : {});
  }

  /** What a roll is made against. 0.18 counts a line once for each of its tags that fits. */
  targetOf(roll, level) {
    const fitting = tagging().autoAdd ? ["", ...ROLLS[roll]].flatMap(tagsOf) : [];
    const { self, usermods = [] } = this.system.conditions;
    return [...usermods, ...self.modifiers].reduce((target, line) => {
      const fits = (line.match(/#\S+/g) ?? []).filter((tag) => fitting.includes(tag.slice(1).toLowerCase())).length;
      return target + Number(line.match(/[-+]\d+/)?.[0] ?? 0) * (typed ? Math.min(1, fits) : fits);
    }, level);
  }

  get #locations() {
    return Object.values(this.data.system[typed ? "hitlocationsV2" : "hitlocations"]);
  }

  get hitLocationsWithDR() {
    return this.#locations.map(({ where, dr, roll, split, role }) => ({
      where,
      rollText: roll,
      ...(typed && { role: roleOf({ where, role }) ?? null }),
      getDR: (type) => (typed ? split?.[type] : split?.[type] || null) ?? Number.parseInt(dr, 10),
    }));
  }

  /** Where the damage dialog looks up a location's role. */
  get _hitLocationRolls() {
    return Object.fromEntries(this.#locations.map((each) => [each.where, { roll: each.roll, role: roleOf(each) }]));
  }

  update(data, options) {
    if (game.settings.get("gurps", "automatic-onethird") && "system.HP.value" in data && !typed) {
      const reeling = data["system.HP.value"] < this.system.HP.max / 3;
      if (reeling !== this.statuses.has("reeling")) this.toggleStatusEffect("reeling", { active: reeling }); // not awaited
    }
    return super.update(data, options);
  }

  /** Any posture, switched on or off, ends the others. */
  async toggleStatusEffect(id, options) {
    if (!CONFIG.statusEffects.find((status) => status.id === id)) throw new Error(`Invalid status ID "${id}"`);
    const others = POSTURES.includes(id) ? POSTURES.filter((other) => other !== id && this.statuses.has(other)) : [];
    await super.toggleStatusEffect(id, options);
    for (const other of others) await super.toggleStatusEffect(other);
  }
};

Hooks.once("init", () => {
  globalThis.GURPS = { ApplyDamageDialog, ...rolling };
});

// Foundry 14 ends a timed effect at a turn of its own choosing, and leaves it there, suppressed.
Hooks.on("updateCombat", (combat) => {
  if (game.release.generation < 14 || !game.user.isActiveGM) return;
  for (const effect of combat.turns.flatMap(({ actor }) => actor.effects.contents)) {
    if (effect.data.duration?.rounds && effect.active) effect.update({ "duration.expired": true });
  }
});
