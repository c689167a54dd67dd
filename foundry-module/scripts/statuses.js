/** Conditions as Foundry's status effects. @import { Chores, Switches } from "./stored.js" */

import { ledgerOf } from "./flags.js";
import { combatantsOf } from "./foundry.js";
import { host } from "./hosts/host.js";
import { mustLead } from "./lead.js";
import { differ } from "./pools.js";
import { knownConditions, knownLevels, registerStatuses, statusOf } from "./status-list.js";

const HOST_PAUSES_MS = 300; // the longest that a game system is expected to take over one status

/**
 * What the token shows. A status that the host sets may be ahead of a blow still in the queue, and then the last result
 * speaks instead.
 * @param {Actor} actor
 */
export function conditionsOf(actor) {
  const { conditions, queue } = ledgerOf(actor);
  const ahead = queue.some(
    ({ state, before, after, resync }) => state !== "refused" && (resync || differ(before, after)),
  );
  const fromMemory = (/** @type {string} */ id) => host.automates(id) === "keeps" || (host.automates(id) && ahead);
  const ids = knownConditions().map(({ id }) => id);
  return ids.filter((id) => (fromMemory(id) ? conditions.includes(id) : actor.statuses.has(statusOf(id))));
}

/** @type {(these: string[], those: string[]) => string[]} */
const without = (these, those) => these.filter((id) => !those.includes(id));

/** @type {(from: string[], to: string[]) => Switches | undefined} */
export function editsBetween(from, to) {
  const [on, off] = [without(to, from), without(from, to)];
  return on.length + off.length ? { on, off } : undefined;
}

/** @type {(conditions: string[], edits?: Switches) => string[]} */
export const edited = (conditions, edits) =>
  edits ? [...without(conditions, [...edits.on, ...edits.off]), ...edits.on] : conditions;

/** @type {(first?: Switches, second?: Switches) => Switches | undefined} */
export const editsTogether = (first, second) =>
  first && second
    ? { on: edited(first.on, second), off: edited(first.off, { on: second.off, off: second.on }) }
    : (first ?? second);

/**
 * The chores that take a token from one set of conditions to another.
 * @param {Actor} actor
 * @param {string[]} from
 * @param {string[]} to
 * @param {{hostReacts?: boolean, exactly?: boolean}} [how] `hostReacts`: the pools changed, so the game system is setting
 *   its own statuses. `exactly`: take off even those that it set by a rule of its own.
 * @returns {Omit<Chores, "card">}
 */
export function switches(actor, from, to, { hostReacts = false, exactly = false } = {}) {
  const { on, off } = editsBetween(from, to) ?? { on: [], off: [] };
  const beaten = actor.hasPlayerOwner ? ["dead"] : ["dead", "unconscious"];
  const defeated = [...on, ...off].some((id) => beaten.includes(id)) ? to.some((id) => beaten.includes(id)) : undefined;
  const automated =
    hostReacts || exactly ? knownConditions().flatMap(({ id }) => (host.automates(id) ? [id] : [])) : [];
  const hosts = {
    on: automated.filter((id) => to.includes(id)).map(statusOf),
    off: without(automated, to)
      .filter((id) => exactly || host.automates(id) === "keeps" || off.includes(id))
      .map(statusOf),
  };
  const ours = { on: without(on, automated).map(statusOf), off: without(off, automated).map(statusOf), defeated };
  if (!hostReacts) return { ...ours, on: [...ours.on, ...hosts.on], off: [...ours.off, ...hosts.off] };
  return automated.length ? { ...ours, afterHost: hosts } : ours;
}

/** The game system switches its statuses one by one, and nothing says when it has finished. @param {Actor} actor */
export async function hostIsDone(actor) {
  const effects = () => actor.effects.map(({ id }) => id).join();
  for (let last; last !== effects(); ) {
    last = effects();
    await new Promise((done) => setTimeout(done, HOST_PAUSES_MS));
  }
}

/**
 * @param {Actor} actor
 * @param {(status: string) => boolean} wanted
 */
const effectsWith = (actor, wanted) =>
  actor.effects.filter((effect) => effect.statuses.size === 1 && [...effect.statuses].some(wanted));

/** @param {Actor} actor */
function levelEffects(actor) {
  const known = knownLevels();
  return effectsWith(actor, (id) => known.has(id));
}

/** @param {Actor} actor */
export const showsLevels = (actor) => levelEffects(actor).length > 0;

/** Whether the token shows a level of some effect that has none among these. @type {(actor: Actor, levels: string[]) => boolean} */
export function showsSpentLevel(actor, levels) {
  const known = knownLevels();
  return levelEffects(actor).some((effect) => !levels.some((id) => known.get(id) === known.get(statusIn(effect))));
}

/** @param {ActiveEffect} effect */
const statusIn = (effect) => [...effect.statuses][0];

/** The actors whose statuses this tab is switching just now. @type {Set<string>} */
const switching = new Set();

/** @param {{uuid: string} | null} actor */
export const isSwitching = (actor) => switching.has(actor?.uuid ?? "");

/**
 * @param {Actor} actor
 * @param {{id: string | null}[]} effects
 */
async function remove(actor, effects) {
  if (!effects.length) return;
  mustLead();
  const ids = effects.map(({ id }) => String(id));
  await actor.deleteEmbeddedDocuments("ActiveEffect", ids);
}

/**
 * Touches only what differs, so doing it twice is harmless.
 * @param {Actor} actor
 * @param {Omit<Chores, "card">} chores
 */
export async function applyStatuses(actor, { on, off, levels, defeated }) {
  switching.add(actor.uuid);
  try {
    // Switching off one of a host's exclusive statuses that is not on may end the one that is.
    for (const id of off) if (actor.statuses.has(id)) await toggle(actor, id, false);
    for (const id of on) if (!actor.statuses.has(id)) await switchOn(actor, id);
    if (levels) await showLevels(actor, levels);
  } finally {
    switching.delete(actor.uuid);
  }
  for (const combatant of defeated === undefined ? [] : combatantsOf(actor)) {
    if (combatant.defeated !== defeated) await combatant.update({ defeated });
  }
}

/** @type {(actor: Actor, id: string, active: boolean) => Promise<unknown>} */
function toggle(actor, id, active) {
  mustLead();
  return actor.toggleStatusEffect(id, { active, overlay: id === "dead" });
}

/** @type {(actor: Actor, id: string) => Promise<void>} */
async function switchOn(actor, id) {
  registerStatuses(); // Twodsix can cut the list down after we have added to it
  const lapsed = effectsWith(actor, (status) => status === id); // disabled or expired, it would stop the toggle
  await remove(actor, lapsed);
  await toggle(actor, id, true);
}

/** @type {(actor: Actor, levels: string[]) => Promise<void>} */
async function showLevels(actor, levels) {
  const shown = levelEffects(actor);
  const kept = levels.map((id) => shown.find((effect) => effect.statuses.has(id) && effect.active));
  const others = shown.filter((effect) => !kept.includes(effect));
  await remove(actor, others);
  for (const id of levels.filter((_, index) => !kept[index])) {
    // Without any duration of the host's, which Foundry 14 would end at the wrong turn.
    const { duration: _, ...effect } = (await CONFIG.ActiveEffect.documentClass.fromStatusEffect(id)).toObject();
    mustLead();
    await actor.createEmbeddedDocuments("ActiveEffect", [effect]);
  }
}

/** For a status that an earlier lead set, which a later result may have ended. @type {(actor: Actor, effect: ActiveEffect) => Promise<void>} */
export async function removeIfUnwanted(actor, effect) {
  const { conditions, levels } = ledgerOf(actor);
  const [id] = effect.statuses;
  const condition = knownConditions().find((each) => statusOf(each.id) === id);
  if (condition ? !conditions.includes(condition.id) : knownLevels().has(id) && !levels.includes(id))
    await remove(actor, [effect]);
}

/**
 * The host's own switches and buttons can set a status beside ours. Leaves one of each, and one level of each effect.
 * @param {Actor} actor
 */
export async function removeDuplicates(actor) {
  const { levels, memory } = ledgerOf(actor);
  const isOurs = (/** @type {ActiveEffect} */ effect) => levels.includes(statusIn(effect));
  const isEcho = (/** @type {ActiveEffect} */ effect) => memory && host.isEcho?.(actor, statusIn(effect));
  /** The GM's own effect may carry the same status under its own name. @type {(effect: ActiveEffect, index: number, all: ActiveEffect[]) => boolean} */
  const isRepeat = (effect, index, all) => all.findIndex(({ name }) => name === effect.name) < index;
  const [known, levelled] = [knownLevels(), levelEffects(actor)];
  const spare = levelled.filter((effect) => {
    const rivals = levelled.filter((other) => known.get(statusIn(other)) === known.get(statusIn(effect)));
    return effect !== (rivals.find(isOurs) ?? rivals.findLast((other) => !isEcho(other)));
  });
  const twins = knownConditions().flatMap(({ id }) =>
    effectsWith(actor, (status) => status === statusOf(id)).filter(isRepeat),
  );
  await remove(actor, [...spare, ...twins]);
}
