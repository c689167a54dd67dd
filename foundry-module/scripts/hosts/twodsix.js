/**
 * Twodsix. It keeps armor and allocation; Knockdown adds the location, the severity and what follows from them.
 * @import { Json } from "../shared/protocol.js"
 * @import { Happening, Host, Pools } from "./host.js"
 */

import { guarded, notify, t } from "../foundry.js";
import { hostSetting } from "../settings.js";
import { host, systemOf, whole } from "./host.js";
import { arms } from "./twodsix-weapons.js";

const STATS = { str: "strength", dex: "dexterity", end: "endurance" };
const DIALOG_LINGERS_MS = 2000; // the dialog closes before its update is made
const ROLL_COUNTS_MS = 60_000;

/** Damage dialogs by their id. One that is cancelled says nothing, so only those marked `confirmed` count. @type {Map<unknown, Json>} */
const dialogs = new Map();
/** @type {Json | null} */
let lastRoll = null;

const setting = (/** @type {string} */ key) => hostSetting("twodsix", key);
const base = () => (setting("ruleset") === "CT" ? "classic" : "cepheus");

/** @type {(read: (key: string, name: string) => number) => Pools} */
const byStat = (read) => Object.fromEntries(Object.entries(STATS).map(([name, key]) => [name, read(key, name)]));

/** @param {Actor} actor */
const fullOf = (actor) => byStat((key) => whole(systemOf(actor).characteristics[key].value) ?? 0);

/** @type {(actor: Actor, changes?: Json) => Pools} */
const statsOf = (actor, changes = {}) =>
  byStat((key) => {
    const { value, damage } = { ...systemOf(actor).characteristics[key], ...changes[key] };
    return Math.max(0, (whole(value) ?? 0) - Math.max(0, whole(damage) ?? 0));
  });

/** @type {Host} */
export const twodsix = {
  ruleset: "traveller",
  statusIds: { stunned: "stun", paralysed: "paralysis" },
  icons: { bleeding: "blood", unaware: "daze" },
  needs: ["prone", "unconscious", "dead"],
  amendable: ["location", "side", "energy"],
  pools: (actor) => statsOf(actor),
  full: fullOf,
  poolsOf: (_, { stats }) => stats,
  options: () => ({ base: base() }),
  automates: (condition) =>
    setting("useWoundedStatusIndicators") && (condition === "unconscious" || condition === "dead") ? "sets" : null,
  check: () => [{ ok: true, text: t("twodsix.captured", { base: base() }) }],

  arms,
  simulated: () => ({ allocation: "in_order" }),

  combatant(actor, pools) {
    const full = fullOf(actor);
    return { full, stats: byStat((_, name) => Math.max(0, Math.min(pools[name], full[name]))) };
  },

  unsupported(actor) {
    const type = String(actor.type);
    if (!["traveller", "animal", "robot"].includes(type)) return t("twodsix.notCreature");
    const otherTracks = ["lifebloodInsteadOfCharacteristics", "showLifebloodStamina", `${type}sUseHits`].some(setting);
    return otherTracks || Object.values(fullOf(actor)).includes(0) ? t("twodsix.notThreeStats") : null;
  },

  update(actor, pools) {
    const full = fullOf(actor);
    const changed = Object.entries(STATS).filter(([name]) => name in pools);
    return Object.fromEntries(
      changed.map(([name, key]) => [
        `system.characteristics.${key}.damage`,
        Math.max(0, Math.min(full[name], full[name] - pools[name])),
      ]),
    );
  },

  read(actor, changed) {
    const changes = changed.system?.characteristics;
    if (!changes) return null;
    const [before, after, full] = [statsOf(actor), statsOf(actor, changes), fullOf(actor)];
    const lost = byStat((_, name) => before[name] - after[name]);
    const [hurt, healed] = [Object.values(lost).some((n) => n > 0), Object.values(lost).some((n) => n < 0)];
    const resized = Object.entries(STATS).some(
      ([name, key]) => (whole(changes[key]?.value) ?? full[name]) !== full[name],
    );
    if (resized || (hurt && healed)) return { after, happening: { events: [], resync: true } };
    if (healed)
      return {
        after,
        happening: { events: [{ kind: "heal", amount: byStat((_, name) => after[name] - before[name]) }] },
      };
    return hurt ? { after, happening: blow(actor, lost) } : null;
  },

  setup() {
    Hooks.on("createDamageDialog", (payload) => void dialogs.set(payload.damageId, payload));
    Hooks.on("destroyDamageDialog", (id) => {
      dialogs.set(id, { ...dialogs.get(id), confirmed: true });
      setTimeout(() => dialogs.delete(id), DIALOG_LINGERS_MS);
    });
    Hooks.on("createChatMessage", guarded(noteRoll));
    Hooks.on("updateActor", guarded(warnOnce));
  },
};

/** @param {Json} message */
function noteRoll({ flags }) {
  if (flags.twodsix?.rollClass === "Damage")
    lastRoll = { ...JSON.parse(flags.twodsix.transfer).payload, at: Date.now() };
}

/** @type {Set<string>} */
const warned = new Set();

/** @type {(actor: Actor, changed: object, options: Json) => void} */
function warnOnce(actor, _, { deltaHits }) {
  if (!game.user.isGM || !(deltaHits > 0) || warned.has(actor.uuid) || !host.unsupported(actor)) return;
  warned.add(actor.uuid);
  notify("warn", t("twodsix.passedOver", { name: actor.name }));
}

/**
 * @param {Actor} actor
 * @param {Pools} lost
 * @returns {Happening}
 */
function blow(actor, lost) {
  const roll = takeRoll(actor, lost.str + lost.dex + lost.end);
  /** @type {number[]} */
  const faces = (roll?.dice ?? [])
    .filter((/** @type {Json} */ die) => die.active !== false)
    .map((/** @type {Json} */ die) => die.result);
  const event = { kind: "blow", lost, type: roll?.damageType || undefined };
  if (!faces.length || faces.some((face) => face > 6)) return { events: [event] };
  return { events: [{ ...event, damage: `${faces.length}D` }], dice: { damage: faces } };
}

/**
 * The roll behind this damage, if there is no doubt about it. The update itself does not say.
 * @param {Actor} actor
 * @param {number} points
 */
function takeRoll(actor, points) {
  const open = [...dialogs.values()].filter(({ targetUuid, confirmed }) => confirmed && targetUuid === actor.uuid);
  const rolled = lastRoll;
  lastRoll = null;
  if (open.length) {
    dialogs.delete(open[0].damageId);
    return open.length === 1 && open[0].damageValue >= points ? open[0] : null;
  }
  if (!rolled || Date.now() - rolled.at > ROLL_COUNTS_MS) return null;
  return rolled.damageValue - stoppedBy(actor, rolled) === points ? rolled : null;
}

/**
 * What the host takes off a roll for armor. Used only to tell whether the damage came from that roll.
 * @param {Actor} actor
 * @param {Json} roll
 */
function stoppedBy(actor, { damageValue, damageType, armorPiercingValue = 0 }) {
  const ignored = damageType === "psionic" || setting("ruleset") === "CU";
  const primary = ignored ? 0 : (systemOf(actor).primaryArmor?.value ?? 0);
  const secondary = /** @type {Json} */ (actor).getSecondaryProtectionValue?.(damageType) ?? 0;
  const isFraction = (/** @type {number} */ armor) => armor > 0 && armor < 1;
  const layers = [primary, secondary].every(isFraction) ? [1 - (1 - primary) * (1 - secondary)] : [primary, secondary];
  const points = layers.reduce((sum, armor) => sum + Math.floor(isFraction(armor) ? damageValue * armor : armor), 0);
  return Math.max(0, points - armorPiercingValue);
}
