/**
 * What a Game Aid actor defends with, and what its turn has used up. Scores go as they are before any wound or posture,
 * since the rules take those off.
 * @import { Json } from "../shared/protocol.js"
 * @import { Row } from "./game-aid-weapons.js"
 */

import { combatantsOf, ID } from "../foundry.js";
import { hostSetting } from "../settings.js";
import { LONGEST_NAME, skillsOf } from "./game-aid-sheet.js";
import { plainName, rowsOf, sentBy } from "./game-aid-weapons.js";
import { systemOf, whole } from "./host.js";

const STRIKING = ["Karate", "Boxing", "Brawling"];
const SKILLS = [...STRIKING, "Parry Missile Weapons"];
const TAG_SETTINGS = { dodge: "allDODGERolls", parry: "allParryRolls", block: "allBlockRolls" };
// The service's limits.
const MOST_WEAPONS = 200;
const MOST_LISTED = 100;
const MOST_SCORE = 1000;

/** Kept to what the service takes. Nothing, if the sheet has no such score. @param {unknown} value */
export function score(value) {
  const number = whole(value) ?? 0;
  return number > 0 ? Math.min(MOST_SCORE, number) : undefined;
}

/**
 * The fighting half of the combatant.
 * @param {Actor} actor
 * @param {(row: Row) => Json} [more] of each weapon
 * @returns {Json}
 */
export function readDefenses(actor, more) {
  const system = systemOf(actor);
  const rows = rowsOf(actor).filter(({ isAtHand }) => isAtHand);
  const known = skillsOf(actor).filter(({ name, level }) => SKILLS.includes(name) && score(level));
  const skills = Object.fromEntries(known.map(({ name, level }) => [name, score(level)]));
  /** @type {Json[]} */
  const loads = Object.values(system.encumbrance ?? {});
  const encumbrance = Math.min(4, score(loads.find(({ current }) => current)?.level) ?? 0);
  return {
    tracks_held: false,
    basic_move: score(system.basicmove?.value),
    encumbrance,
    dodge: score(unhurtDodge(system, loads, encumbrance)),
    block: score(Math.max(0, ...rows.map(({ block }) => whole(block) ?? 0))),
    // A DB that the Game Aid lists apart is in no score. Any other is in all of them already.
    db: score(system.defenses?.dodge?.bonus),
    skills,
    weapons: rows.slice(0, MOST_WEAPONS).map((row) => ({ ...weapon(row, skills), ...more?.(row) })),
  };
}

/** For a fight that the rules play by themselves, where what is dropped stays dropped. @param {Actor} actor */
export const arms = (actor) => ({
  ...readDefenses(actor, ({ handling, shots, rcl }) => ({ ...handling, shots, rcl })),
  tracks_held: true,
  basic_speed: Number.parseFloat(systemOf(actor).basicspeed?.value) || undefined,
});

/** @type {(system: Json, loads: Json[], encumbrance: number) => unknown} */
function unhurtDodge(system, loads, encumbrance) {
  if (system.meleeV2) return system.dodge?.value;
  // In 0.18, what equipment adds shows only in the present Dodge, which may have been halved.
  const isHalved = system.conditions?.reeling || system.conditions?.exhausted;
  const present = whole(system.currentdodge) ?? 0;
  return (isHalved || present <= 1 ? loads[0]?.dodge : present + encumbrance) ?? system.dodge?.value;
}

/** @type {(row: Row, skills: Json) => Json} */
function weapon(row, skills) {
  const { name, mode, level, damage, parry, st } = row;
  // No row names its skill, and Karate parries better than Brawling.
  const isPunch = /punch/i.test(`${name} ${mode}`);
  const skillName = isPunch ? STRIKING.find((each) => skills[each] === level) : undefined;
  return { name, mode, skill: score(level), skill_name: skillName, damage, parry, st, by: sentBy(row) };
}

/**
 * The Game Aid keeps no record of these. Every client hears every roll, so each keeps its own, where a reload finds it.
 * @typedef {{turn: string, retreated: boolean, attackedWith: string[]}} Heard
 * @param {Actor} actor
 */
const heardKey = (actor) => `${ID}.heard.${actor.uuid}`;

/** @param {Actor} actor */
const fightingAs = (actor) => combatantsOf(actor).find(({ parent }) => parent?.started);

/** What has been heard since the actor's turn last began. @param {Actor} actor @returns {Heard} */
function thisTurn(actor) {
  const combatant = fightingAs(actor);
  const combat = combatant?.parent;
  const isToCome = combat && combat.turns.indexOf(combatant) > (combat.turn ?? 0);
  const turn = combat ? `${combat.id} ${combat.round - Number(isToCome)}` : "";
  const known = JSON.parse(sessionStorage.getItem(heardKey(actor)) ?? "null");
  return known?.turn === turn ? known : { turn, retreated: false, attackedWith: [] };
}

/** @type {(actor: Actor, used: {retreat?: boolean, weapon?: string}) => void} */
export function noteUsed(actor, { retreat = false, weapon }) {
  const { turn, retreated, attackedWith } = thisTurn(actor);
  const weapons = [...new Set(attackedWith.concat(weapon ?? []))];
  sessionStorage.setItem(
    heardKey(actor),
    JSON.stringify({ turn, retreated: retreated || retreat, attackedWith: weapons }),
  );
}

/** @param {Actor} actor @returns {Json} */
export function defending(actor) {
  const combatant = fightingAs(actor);
  const modifiers = notedModifiers(actor).slice(0, MOST_LISTED);
  if (!combatant) return { defender: { in_fight: false, modifiers } };
  const { maneuver } = systemOf(actor).conditions ?? {};
  const actions = /** @type {any} */ (combatant.token)?.flags.gurps?.tokenActions ?? {};
  const { retreated, attackedWith } = thisTurn(actor);
  const defender = {
    // 0.18 spells it so when there is none.
    maneuver: maneuver === "undefined" ? undefined : (maneuver ?? undefined),
    parries: parriesIn(actions).slice(0, MOST_LISTED),
    blocks: score(actions.totalBlocks),
    retreated,
    attacked_with: attackedWith.slice(0, MOST_LISTED),
    modifiers,
  };
  return { defender };
}

/**
 * The weapon of each parry. One adds its penalty to every row whose name and mode are like its own, so the rows of a
 * weapon can show more parries than were made.
 * @param {Json} actions
 * @returns {string[]}
 */
function parriesIn({ currentParry, totalParries }) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { name, currentPenalty, basePenalty } of Object.values(currentParry ?? {})) {
    const weapon = plainName(name);
    counts.set(weapon, (counts.get(weapon) ?? 0) + (score(currentPenalty / basePenalty) ?? 0));
  }
  return [...counts].flatMap(([weapon, count]) => Array(Math.min(count, score(totalParries) ?? 0)).fill(weapon));
}

/**
 * Lines such as `+2 Shield spell #defense`, from the Effect Modifiers window or an item. Those of the maneuver are left
 * out, since the rules count it.
 * @param {Actor} actor
 */
function notedModifiers(actor) {
  const setting = hostSetting("gurps", "use-tagged-modifiers");
  /** @type {string[]} */
  const lines = setting?.autoAdd ? [...(systemOf(actor).conditions?.usermods ?? [])] : [];
  /** @type {(tags: string[], key: string) => boolean} */
  const fits = (tags, key) =>
    ["allRolls", "allDefenseRolls", key]
      .flatMap((each) => String(setting[each] ?? "").split(","))
      .some((tag) => tags.includes(`#${tag.trim().toLowerCase()}`));
  return lines.flatMap((line) => {
    const [, value, words] = /^\s*([+-]\d{1,3})(?!\d)([^#@]*)/.exec(line) ?? [];
    const tags = String(line).toLowerCase().split(/\s+/);
    const defenses = Object.entries(TAG_SETTINGS).flatMap(([kind, key]) => (fits(tags, key) ? kind : []));
    if (!value || !defenses.length || tags.includes("#maneuver") || line.includes("@eft:")) return [];
    return { reason: words.trim().slice(0, LONGEST_NAME) || value, value: Number(value), defenses };
  });
}
