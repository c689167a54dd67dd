/** Small things that every part of the module needs from Foundry. @import { Translate } from "./shared/protocol.js" */

import { h } from "./shared/dom.js";

export const ID = "knockdown";
export const CHANNEL = `module.${ID}`;

/** @type {Translate} */
export function t(key, data = {}) {
  const values = Object.fromEntries(Object.entries(data).map(([name, value]) => [name, String(value)]));
  return game.i18n.format(`KNOCKDOWN.${key}`, values);
}

/**
 * @param {"info" | "warn" | "error"} level
 * @param {string} text
 */
export function notify(level, text) {
  ui.notifications?.[level](h("span", {}, text).innerHTML); // notifications are HTML
}

/** @type {Set<string>} */
const reported = new Set();

/** @param {unknown} error */
export function report(error) {
  console.error(`${ID} |`, error);
  const text = t("fault", { error: error instanceof Error ? error.message : String(error) });
  if (game.user?.isGM && !reported.has(text)) notify("error", text);
  reported.add(text);
}

/**
 * For hooks and wrappers: a fault of ours is reported, and never reaches the game system.
 * @template {any[]} Args
 * @param {(...args: Args) => unknown} action
 * @returns {(...args: Args) => void}
 */
export function guarded(action) {
  return (...args) => {
    try {
      Promise.resolve(action(...args)).catch(report);
    } catch (error) {
      report(error);
    }
  };
}

// foundry-vtt-types 13 loses the members of these collections' documents.
const actors = () => /** @type {Actor[]} */ (/** @type {unknown} */ (game.actors.contents));
export const combats = () => /** @type {Combat[]} */ (/** @type {unknown} */ (game.combats.contents));
export const messageAt = (/** @type {string} */ id) => /** @type {ChatMessage | undefined} */ (game.messages.get(id));

/**
 * Every actor that Knockdown has written to, those of unlinked tokens on any scene included.
 * @returns {Actor[]}
 */
export function knownActors() {
  const tokens = game.scenes.contents.flatMap((scene) => scene.tokens.contents);
  // The source is checked first, since reading `token.actor` builds an actor.
  const unlinked = tokens.filter((token) => !token.actorLink && flagsOf(token._source.delta));
  return [...actors().filter(flagsOf), ...unlinked.flatMap((token) => token.actor ?? [])];
}

/**
 * @param {unknown} data a document, its source, or an update
 * @returns {Record<string, any> | undefined}
 */
export const flagsOf = (data) => /** @type {any} */ (data)?.flags?.[ID];

/** @param {string} uuid */
export const actorAt = (uuid) => /** @type {Actor | null} */ (fromUuidSync(uuid));

/** @param {Actor} actor */
export const combatantsOf = (actor) =>
  combats().flatMap((combat) => combat.combatants.filter((each) => each.actor?.uuid === actor.uuid));

/** @param {Actor} actor */
export const isFighting = (actor) => combatantsOf(actor).some((combatant) => combatant.parent?.started);

/**
 * The tokens that players may know the actor by: those in a fight, else on the active scene, else anywhere.
 * @param {Actor} actor
 * @returns {TokenDocument[]}
 */
export function tokensOf(actor) {
  if (actor.token) return [actor.token];
  const linked = game.scenes.contents.flatMap((scene) =>
    scene.tokens.filter((token) => token.actorLink && token.actorId === actor.id),
  );
  const fighting = combatantsOf(actor).flatMap((combatant) => combatant.token ?? []);
  return [fighting, linked.filter((token) => token.parent?.active)].find((tokens) => tokens.length) ?? linked;
}

/** An NPC is also hidden while it has no token where the players are. @param {Actor} actor */
export function isHidden(actor) {
  const [tokens, combatants] = [tokensOf(actor), combatantsOf(actor)];
  if ([tokens, combatants].some((list) => list.length > 0 && list.every((each) => each.hidden))) return true;
  const watched = game.users.filter((user) => user.active && !user.isGM).map((user) => user.viewedScene);
  const inView = tokens.some(({ parent, hidden }) => !hidden && (parent?.active || watched.includes(parent?.id ?? "")));
  return !actor.hasPlayerOwner && !inView;
}

/** A world actor that is only the pattern for unlinked tokens, which would all inherit its statuses. @param {Actor} actor */
export const isTemplate = (actor) =>
  !tokensOf(actor).length &&
  game.scenes.contents.some((scene) => scene.tokens.find((token) => token.actorId === actor.id));

/** An NPC goes by its token's name, which may be a disguise. @param {Actor} actor */
export const nameOf = (actor) => (!actor.hasPlayerOwner && tokensOf(actor)[0]?.name) || actor.name;

/** @param {Actor} actor */
export const playersOf = (actor) => game.users.filter((user) => !user.isGM && actor.testUserPermission(user, "OWNER"));

/**
 * Who may see what is kept quiet.
 * @param {Actor | null} actor its players are included
 */
export const insiders = (actor) =>
  [...game.users.filter((user) => user.isGM), ...(actor ? playersOf(actor) : [])].map(({ id }) => id);
