/**
 * OpenD6 Space, under either of its ids. A change of wound level comes too late and has no margin, so hits are read
 * from the two opposed rolls in the chat.
 * @import { Json } from "../shared/protocol.js"
 * @import { Host } from "./host.js"
 */

import { guarded, ID, t } from "../foundry.js";
import { isLead } from "../lead.js";
import { enqueue } from "../queue.js";
import { description, isReady, loaded } from "../service.js";
import { define, hostSetting } from "../settings.js";
import { host, systemOf, whole } from "./host.js";
import { matchStuns, stunEvents } from "./opend6-stuns.js";
import { arms } from "./opend6-weapons.js";

const [HEALTHY, STUNNED, WOUNDED, SEVERE] = ["healthy", "stunned", "wounded", "severely_wounded"];
const [DOWN, MORTAL, DEAD] = ["incapacitated", "mortally_wounded", "dead"];
/** What `wounds.value` means under each deadliness setting. @type {Record<number, string[]>} */
const TABLES = {
  1: [HEALTHY, STUNNED, WOUNDED, WOUNDED, WOUNDED, SEVERE, DOWN, MORTAL, DEAD],
  2: [HEALTHY, STUNNED, WOUNDED, WOUNDED, SEVERE, DOWN, MORTAL, DEAD],
  3: [HEALTHY, STUNNED, WOUNDED, SEVERE, DOWN, MORTAL, DEAD],
  4: [HEALTHY, WOUNDED, SEVERE, DOWN, MORTAL, DEAD],
  5: [HEALTHY, WOUNDED, SEVERE, MORTAL, DEAD],
};
/** @type {Record<string, string | undefined>} */
const DEADLINESS = { character: "deadliness", npc: "npc-deadliness", creature: "creature-deadliness" };
/** What the host does under `auto_status`. @type {Record<string, "sets" | "keeps" | undefined>} */
const AUTOMATED = {
  ...Object.fromEntries([STUNNED, WOUNDED, SEVERE, DOWN, "dying"].map((id) => [id, /** @type {const} */ ("keeps")])),
  dead: "sets",
  unconscious: "sets",
};
/** The rolls that the host makes itself, and the setting that has it do so. */
const HOST_ROLLS = { incapacitated: "auto_status", dying: "auto_mortally_wounded" };
const RECENT_MESSAGES = 20;

const setting = (/** @type {string} */ key) => hostSetting(game.system.id, key);
const usesBodyPoints = () => Number(setting("bodypoints")) > 0;
const tableOf = (/** @type {Actor} */ actor) => TABLES[setting(DEADLINESS[actor.type] ?? "")] ?? TABLES[3];
/** For anyone else, the host opens a roll to stay awake. */
const knocksOut = (/** @type {Actor} */ actor) =>
  Boolean(actor.hasPlayerOwner && setting("auto_status") && !setting("auto_incapacitated"));
const conOf = (/** @type {Actor} */ actor) =>
  whole(systemOf(actor).attributes?.[game.settings.get(ID, "con").trim()]?.score) ?? 0;

/** @param {number} score in pips */
function dieCode(score) {
  const size = setting("pip_per_dice") ?? 3;
  return `${Math.floor(score / size)}D+${score % size}`;
}

/** @type {(actor: Actor, index: number) => number} */
const within = (actor, index) => Math.max(0, Math.min(index, tableOf(actor).length - 1));

/** @type {Host} */
export const openD6 = {
  ruleset: "d6",
  statusIds: { dying: MORTAL },
  icons: { one_eye_blind: "eye" },
  needs: ["prone", "unconscious", "blind", STUNNED, WOUNDED, SEVERE, DOWN, MORTAL, DEAD],
  amendable: ["location", "type", "form", "facing"],
  init: () => define("con", { type: String, default: "str" }),
  pools: (actor) => ({ wounds: whole(systemOf(actor).wounds.value) ?? 0 }),
  full: () => ({ wounds: 0 }),
  update: (actor, { wounds }) => ({ "system.wounds.value": within(actor, wounds) }),
  options: () => ({ host_rolls: Object.entries(HOST_ROLLS).flatMap(([roll, key]) => (setting(key) ? [roll] : [])) }),
  check: () => [{ ok: !usesBodyPoints(), text: t(usesBodyPoints() ? "openD6.bodyPoints" : "openD6.captured") }],

  arms: (actor, tell) => arms(actor, tell, dieCode),
  poolsOf: (_, { track }) => ({ wounds: track.at }),
  giveBack: async (source) => markApplied(game.messages.get(source), false),

  setup() {
    Hooks.on("createChatMessage", guarded(takeHit));
    Hooks.on("updateActor", guarded(matchStuns));
  },

  automates: (condition) => (setting("auto_status") && AUTOMATED[condition]) || null,

  unsupported(actor) {
    if (!DEADLINESS[actor.type]) return t("openD6.notCreature");
    if (usesBodyPoints()) return t("openD6.bodyPoints");
    return dieCode(conOf(actor)).startsWith("0D") ? t("openD6.noCon") : null;
  },

  combatant(actor, { wounds }) {
    const { attributes, pr, er } = systemOf(actor);
    const worn = (/** @type {Json} */ resistance) =>
      dieCode(Math.max(0, (resistance?.score ?? 0) - attributes.str.score));
    return {
      con: dieCode(conOf(actor)),
      armor: { physical: worn(pr), energy: worn(er) },
      track: { levels: tableOf(actor), at: within(actor, wounds), knocks_out: knocksOut(actor) },
    };
  },

  read(actor, changed) {
    const before = this.pools(actor).wounds;
    const wounds = whole(changed.system?.wounds?.value) ?? before;
    const events = stunEvents(actor, changed);
    const resync = wounds !== before;
    return resync || events.length ? { after: { wounds }, happening: { events, resync } } : null;
  },
};

/** @type {(message: Json) => Json} */
const flagsIn = (message) => message.flags[game.system.id] ?? {};

/** Hides the host's Apply button, or shows it. @type {(message: Json | undefined, applied: boolean) => unknown} */
const markApplied = (message, applied) => message?.update({ [`flags.${game.system.id}.applied`]: applied });

/**
 * With the rules away, or any doubt about which rolls were opposed, the host's own Apply button is left to do it.
 * @param {Json} message
 */
async function takeHit(message) {
  const card = flagsIn(message);
  if (card.type !== "damageresult" || card.stun || !game.user.isActiveGM) return;
  /** @type {Json[]} */
  const recent = game.messages.contents.filter(({ id }) => id !== message.id).slice(-RECENT_MESSAGES);
  await loaded();
  // The GM may have pressed Apply while the rules loaded.
  if (!isLead() || !isReady() || flagsIn(message).applied) return;
  const sinceLastHit = recent.slice(recent.findLastIndex((each) => flagsIn(each).type === "damageresult") + 1);
  const fitting = [sinceLastHit, recent].map((messages) => pairsFitting(card, messages)).find((pairs) => pairs.length);
  if (fitting?.length !== 1) return;
  const [{ token, ...blow }] = fitting;
  const actor = game.scenes.contents.map((scene) => scene.tokens.get(token)?.actor).find(Boolean);
  if (!actor || host.unsupported(actor)) return;
  await enqueue(actor, { events: [{ kind: "blow", ...blow }], quiet: message.whisper.length > 0, source: message.id });
  await markApplied(message, true);
}

/** What the host's card says for a lead. Used only to tell which rolls it came from. @param {number} lead */
function resultFor(lead) {
  const level = description?.wound_levels?.findLast(({ least }) => least !== null && lead >= least)?.id ?? HEALTHY;
  return level === HEALTHY ? "NO_INJURY" : `WOUNDS_${level.toUpperCase()}`;
}

/**
 * The card does not name its two rolls, only who lost and how badly.
 * @param {Json} card
 * @param {Json[]} messages
 */
function pairsFitting({ loserId, result }, messages) {
  const resistances = messages.filter((each) => flagsIn(each).type === "resistance");
  return resistances.flatMap(({ rolls: [{ total: resistance }], speaker: { token } }) =>
    messages.flatMap((attack) => {
      const damage = totalAgainst(attack, token, resistance);
      if (damage === undefined || loserId !== (damage > resistance ? token : attack.speaker.token)) return [];
      const shown = resultFor(damage - resistance);
      const type = flagsIn(attack).damageType === "e" ? "energy" : "physical";
      return String(result).endsWith(`.${shown}`)
        ? [{ token, damage: Math.max(0, damage), resistance: Math.max(0, resistance), type }]
        : [];
    }),
  );
}

/**
 * @param {Json} message
 * @param {string} token
 * @param {number} resistance
 * @returns {number | undefined} the damage that this message does to that token
 */
function totalAgainst(message, token, resistance) {
  const { type, targets, targetId } = flagsIn(message);
  if (type === "explosive") {
    // The token's share of a blast decides whether it is hurt. If it is, the host counts the whole roll.
    const share = targets?.find((/** @type {Json} */ each) => each.id === token)?.damage;
    return share > resistance ? message.rolls[0]?.total : share;
  }
  return type === "damage" && (!targetId || targetId === token) ? message.rolls[0]?.total : undefined;
}
