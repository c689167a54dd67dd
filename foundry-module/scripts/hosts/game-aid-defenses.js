/**
 * What a Game Aid actor defends with, and what its turn has used up. Scores go as they are before any wound or posture,
 * since the rules take those off.
 * @import { Json } from "../shared/protocol.js"
 * @import { Row } from "./game-aid-weapons.js"
 */

import { combatantsOf } from "../foundry.js";
import { skillsOf } from "./game-aid-sheet.js";
import { plainName, rowsOf, sentBy } from "./game-aid-weapons.js";
import { systemOf, whole } from "./host.js";

const STRIKING = ["Karate", "Boxing", "Brawling"];
const SKILLS = [...STRIKING, "Parry Missile Weapons"];
// The service's limits.
const MOST_WEAPONS = 200;
const MOST_LISTED = 100;
const MOST_SCORE = 1000;

/** @param {unknown} value */
function score(value) {
  const number = whole(value) ?? 0;
  return number > 0 ? Math.min(MOST_SCORE, number) : undefined;
}

/**
 * The fighting half of the combatant.
 * @param {Actor} actor
 * @returns {Json}
 */
export function readDefenses(actor) {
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
    weapons: rows.slice(0, MOST_WEAPONS).map((row) => weapon(row, skills)),
  };
}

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
 * The Game Aid keeps no record of these. Every client hears every roll, so each keeps its own, by actor uuid.
 * @type {Map<string, {turn: string, retreated: boolean, attackedWith: Set<string>}>}
 */
const heard = new Map();

/** @param {Actor} actor */
const fightingAs = (actor) => combatantsOf(actor).find(({ parent }) => parent?.started);

/** What has been heard since the actor's turn last began. @param {Actor} actor */
export function thisTurn(actor) {
  const combatant = fightingAs(actor);
  const combat = combatant?.parent;
  const isToCome = combat && combat.turns.indexOf(combatant) > (combat.turn ?? 0);
  const turn = combat ? `${combat.id} ${combat.round - Number(isToCome)}` : "";
  const known = heard.get(actor.uuid);
  if (known?.turn === turn) return known;
  const fresh = { turn, retreated: false, attackedWith: new Set() };
  heard.set(actor.uuid, fresh);
  return fresh;
}

/** @param {Actor} actor @returns {Json} */
export function defending(actor) {
  const combatant = fightingAs(actor);
  if (!combatant) return { defender: { in_fight: false } };
  const { maneuver } = systemOf(actor).conditions ?? {};
  const actions = /** @type {any} */ (combatant.token)?.flags.gurps?.tokenActions ?? {};
  const { retreated, attackedWith } = thisTurn(actor);
  // Each parry adds its row's own penalty to that row's total.
  const parries = Object.values(actions.currentParry ?? {}).flatMap((row) => {
    const count = score(row.currentPenalty / (row.basePenalty || Number.NaN)) ?? 0;
    return Array(count).fill(plainName(row.name));
  });
  const defender = {
    // 0.18 spells it so when there is none.
    maneuver: maneuver === "undefined" ? undefined : (maneuver ?? undefined),
    parries: parries.slice(0, MOST_LISTED),
    blocks: score(actions.totalBlocks),
    retreated,
    attacked_with: [...attackedWith].slice(0, MOST_LISTED),
  };
  return { defender };
}
