/**
 * What the module needs to know of a game system: data paths, how to catch a blow, and status ids. No rules.
 *
 * @import { Answer, Description, GameEvent, Json } from "../shared/protocol.js"
 *
 * @typedef {Record<string, number>} Pools the numbers that wounds change, such as HP and FP
 *
 * @typedef {object} Happening
 * @property {GameEvent[]} events
 * @property {boolean} [quiet] the damage was applied in secret
 * @property {"unlocated" | "direct"} [doubt] why the GM may want to amend it
 * @property {boolean} [fixed] the injury cannot be worked out again from the damage
 * @property {import("../stored.js").FromDialog} [dialog] set while attacks are run
 * @property {boolean} [resync] the sheet was set anew, so nothing earlier can be undone
 * @property {string} [source] the host's own record of it, for `giveBack`
 * @property {Record<string, Answer>} [dice] rolls that the host made for the first event, by purpose
 *
 * @typedef {{ok: boolean, text: string}} Finding
 *
 * @typedef {object} SheetRoll
 * @property {Actor} actor who rolled
 * @property {TokenDocument | null} token
 * @property {"blind" | "whispered" | null} secrecy blind: not even the roller may learn how it went
 *
 * @typedef {object} AttackRoll
 * @property {TokenDocument[]} targets the roller's, at that moment
 * @property {"hit" | "miss" | "critical_hit" | "critical_miss"} outcome
 * @property {GameEvent | null} event `attacked` for the target, `critical_miss` for the roller, or null for a miss
 * @property {string[]} assumed the fields of the event that the roll did not show, whether guessed or left out
 *
 * @typedef {object} DefenseRoll
 * @property {string} choice an answer to `defense_choice`, with the score rolled against: `parry:Axe+retreat=12`
 * @property {Answer} dice an answer to `defense`
 * @property {Json} [before] `defending`, from before the host counted this defense
 *
 * @typedef {object} RollListeners each is called once for a roll, on the roller's own client
 * @property {(roll: SheetRoll & AttackRoll) => unknown} attack
 * @property {(roll: SheetRoll & DefenseRoll) => unknown} defense
 *
 * @typedef {object} Essentials what every host has
 * @property {string} ruleset
 * @property {(actor: Actor) => Pools} pools
 * @property {(actor: Actor) => Pools} full the pools when unhurt
 * @property {(actor: Actor, pools: Pools) => Json} combatant
 * @property {(actor: Actor, combatant: Json) => Pools} poolsOf
 * @property {(actor: Actor, pools: Pools) => Json} update the actor update that sets these pools
 * @property {(actor: Actor, changed: Json) => {after: Pools, happening: Happening} | null} read an update about to be made
 *
 * @typedef {object} Quirks what a host may leave out
 * @property {Record<string, string>} statusIds for conditions whose status goes by another id
 * @property {Record<string, string>} icons for the statuses that Knockdown adds: the name of one of Foundry's own
 * @property {string[]} bare the host's statuses that are only an icon, and so are given the condition's mechanics
 * @property {string[]} needs the statuses that the host should already have
 * @property {string[]} exclusive statuses of which the host keeps one at a time, such as postures
 * @property {string[]} sweeps the kinds of event that take off a levelled status which the host put on and forgot
 * @property {string[]} amendable the fields of a blow that the GM may amend
 * @property {(actor: Actor) => string | null} unsupported why the actor cannot be followed, if it cannot
 * @property {(condition: string) => "sets" | "keeps" | null} automates the host sets this status itself, or keeps it: clears it too
 * @property {(event: GameEvent, changes: Json, fixed: boolean) => GameEvent} amend
 * @property {() => Finding[]} check lines for Check set-up
 * @property {() => void} [init]
 * @property {() => void} [setup]
 * @property {() => Json} [options] that follow from the host's own settings
 * @property {(mechanics: any) => Json} [mechanics] the part of a status that makes the host's rolls feel it
 * @property {(source: string) => Promise<unknown>} [giveBack] a happening is discarded or undone, so the host may apply it
 * @property {(event: GameEvent) => boolean} [isRoutine] the sheet brings it so often that Undo should pass over it
 * @property {(actor: Actor, status: string) => boolean} [isEcho] the host has put back a levelled status that is spent
 * @property {(on: RollListeners) => void} [watchRolls] called once, in `setup`, by a module that runs attacks
 * @property {(description: Description | null) => Finding[]} [checkRolls] lines for Check set-up, while attacks are run
 * @property {(actor: Actor) => Json} [defending] what the host knows of the defender's turn, as fields for an `attacked`
 * @property {(actor: Actor, tell: (note: string) => void) => Json} [arms] the fields that a combatant needs to fight by
 *   itself, such as `weapons`. `tell` shows the GM what could not be read.
 * @property {() => Json} [simulated] options by which a simulation does what the host does itself in play
 *
 * @typedef {Essentials & Partial<Quirks>} Host
 */

/** @type {Quirks} */
const NO_QUIRKS = {
  statusIds: {},
  icons: {},
  bare: [],
  needs: [],
  exclusive: [],
  sweeps: [],
  amendable: [],
  unsupported: () => null,
  automates: () => null,
  amend: (event, changes) => ({ ...event, ...changes }),
  check: () => [],
};

const ESSENTIAL = ["ruleset", "pools", "full", "combatant", "poolsOf", "update", "read"];
const OPTIONAL = [
  "init",
  "setup",
  "options",
  "mechanics",
  "giveBack",
  "isRoutine",
  "isEcho",
  "watchRolls",
  "checkRolls",
  "defending",
  "arms",
  "simulated",
];

/** @param {unknown} value */
const kindOf = (value) =>
  Array.isArray(value) ? "a list" : typeof value === "object" ? "an object" : `a ${typeof value}`;

/** @type {(name: string) => string} */
function kindNeeded(name) {
  if (name === "ruleset") return "a string";
  return name in NO_QUIRKS ? kindOf(/** @type {Json} */ (NO_QUIRKS)[name]) : "a function";
}

/** By the game system's id. @type {Map<string, Essentials & Quirks>} */
export const hosts = new Map();

/** This world's. @type {Essentials & Quirks} */
export let host;

let chosen = false;

/**
 * Teaches Knockdown a game system. A later host for one system replaces an earlier one.
 * @param {string} systemId
 * @param {Host} offered
 */
export function registerHost(systemId, offered) {
  if (typeof systemId !== "string" || !systemId) throw new Error("registerHost needs the game system's id first.");
  const name = `The Knockdown host for “${systemId}”`;
  if (chosen) throw new Error(`${name} comes too late. Register it in the hook “knockdown.registerHosts”.`);
  const members = /** @type {Json} */ (offered ?? {});
  const faults = [...ESSENTIAL, ...Object.keys(NO_QUIRKS), ...OPTIONAL].filter((key) =>
    members[key] == null ? ESSENTIAL.includes(key) : kindOf(members[key]) !== kindNeeded(key),
  );
  if (faults.length) throw new Error(`${name} needs ${faults.map((key) => `${key} (${kindNeeded(key)})`).join(", ")}.`);
  // Inherited, not copied: a host may be an instance of a class.
  const leftOut = Object.entries(NO_QUIRKS).filter(([key]) => members[key] == null);
  hosts.set(systemId, Object.assign(Object.create(offered), Object.fromEntries(leftOut)));
}

/**
 * Ends the registering.
 * @param {string} systemId
 * @returns {boolean} whether that system has a host
 */
export function chooseHost(systemId) {
  chosen = true;
  const found = hosts.get(systemId);
  if (found) host = found;
  return Boolean(found);
}

/**
 * Sheets hold numbers as strings, blanks and nulls.
 * @param {unknown} value
 * @returns {number | undefined}
 */
export function whole(value) {
  const number = Number.parseInt(String(value), 10);
  return Number.isFinite(number) ? number : undefined;
}

/**
 * The game system's data, which Foundry's types cannot know.
 * @param {Actor} actor
 * @returns {Json}
 */
export const systemOf = (actor) => /** @type {Json} */ (actor.system);

/** @type {(actor: Actor, type: string) => Json[]} */
export const itemsOf = (actor, type) => actor.items.filter((item) => item.type === type);
