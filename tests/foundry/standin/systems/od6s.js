/** OpenD6 Space: two chat rolls are opposed, and the result's button stacks a wound level. */

import { Actor } from "../documents.js";

const SCOPE = game.system.id;
const LEVELS = ["healthy", "stunned", "wounded", "severely_wounded", "incapacitated", "mortally_wounded", "dead"];
export const statuses = [...LEVELS.slice(1), "unconscious", "prone", "blind", "paralysis", "bleeding"].map((id) => ({
  id,
  name: id,
}));

const defaults = {
  deadliness: 3,
  "npc-deadliness": 4,
  "creature-deadliness": 4,
  bodypoints: 0,
  auto_status: true,
  track_stuns: false,
  auto_mortally_wounded: false,
};
for (const [key, value] of Object.entries(defaults)) game.settings.register(SCOPE, key, { default: value });

CONFIG.time.roundTime = 5;

CONFIG.Actor.documentClass = class extends Actor {
  async _onUpdate(changed) {
    const index = changed.system?.wounds?.value;
    if (!index || !game.user.isActiveGM || !game.settings.get(SCOPE, "auto_status")) return; // a 0 leaves the old status on
    const level = LEVELS[index + (this.type === "character" ? 0 : 1)];
    for (const id of LEVELS.slice(1)) await this.toggleStatusEffect(id, { active: false });
    await this.toggleStatusEffect(level, { active: true });
  }
};

globalThis.oppose = async (token, damage, resistance, damageType = "p", strays = []) => {
  const post = (flags, data) => ChatMessage.create({ content: flags.type, flags: { [SCOPE]: flags }, ...data });
  await post(
    { type: "damage", damageType, targetId: token.id },
    { rolls: [{ total: damage }], speaker: { token: "attacker" } },
  );
  for (const total of strays)
    await post({ type: "damage", damageType }, { rolls: [{ total }], speaker: { token: "attacker" } });
  await post({ type: "resistance" }, { rolls: [{ total: resistance }], speaker: { token: token.id } });
  const levels = {
    WOUNDS_DEAD: 16,
    WOUNDS_MORTALLY_WOUNDED: 13,
    WOUNDS_INCAPACITATED: 9,
    WOUNDS_WOUNDED: 4,
    WOUNDS_STUNNED: 1,
  };
  const result = `OD6S.${Object.keys(levels).find((key) => damage - resistance >= levels[key]) ?? "NO_INJURY"}`;
  const apply = damage > resistance;
  await post({
    type: "damageresult",
    result,
    apply,
    applied: false,
    stun: false,
    loserId: apply ? token.id : "attacker",
  });
};

Hooks.on("renderChatMessageHTML", (message, html) => {
  const { apply, applied } = message.flags[SCOPE] ?? {};
  if (apply && !applied) html.append(Object.assign(document.createElement("button"), { textContent: "Apply Damage" }));
});
