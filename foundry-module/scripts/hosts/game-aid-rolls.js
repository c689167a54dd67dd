/**
 * The Game Aid has no roll hook, so this wraps the one function that every roll against a number ends in.
 * @import { Description, Json } from "../shared/protocol.js"
 * @import { Modifier } from "./game-aid-modifiers.js"
 * @import { Row } from "./game-aid-weapons.js"
 * @import { AttackRoll, DefenseRoll, Finding, RollListeners, SheetRoll } from "./host.js"
 */

import { guarded, t } from "../foundry.js";
import { hostSetting } from "../settings.js";
import { defending, noteUsed, score } from "./game-aid-defenses.js";
import { aimedAt, shown } from "./game-aid-modifiers.js";
import { plainName, rowsOf, sentBy } from "./game-aid-weapons.js";
import { systemOf } from "./host.js";

/** A roll's message follows at once, unless the Game Aid fails on the way or another module stops it. */
const MESSAGE_WAIT_MS = 3000;
const KINDS = { M: "melee", R: "ranged", A: "attack", P: "parry", B: "block" };

/** Rolls whose chat message is still to come: only that says how secret they are. */
const unsent = /** @type {Set<{actorId: string, total: number, tell: (secrecy: SheetRoll["secrecy"]) => void}>} */ (
  new Set()
);

let isWatching = false;

/** An older service would refuse every request over the fields that it lacks. @param {Description | null} description */
export const readsSheetRolls = (description) =>
  Boolean(description?.events.some(({ id, fields }) => id === "attacked" && fields.some(({ id }) => id === "chinks")));

/** @param {Description | null} description @returns {Finding[]} */
export function checkRolls(description) {
  const faults = {
    oldService: description && !readsSheetRolls(description),
    uncounted:
      hostSetting("gurps", "use-max-actions") === "Disable" ||
      hostSetting("gurps", "add-cumulative-parry-penalties") === false,
  };
  return [
    { ok: isWatching, text: t(isWatching ? "gameAid.watched" : "gameAid.notWatched") },
    ...Object.entries(faults).flatMap(([key, found]) => (found ? { ok: false, text: t(`gameAid.${key}`) } : [])),
  ];
}

/** @param {RollListeners} on */
export function watchRolls(on) {
  const { GURPS } = /** @type {any} */ (globalThis);
  const original = GURPS?.setLastTargetedRoll;
  if (typeof original !== "function") return;
  const hear = guarded((/** @type {[Json, string, string, boolean]} */ ...args) => heard(on, ...args));
  GURPS.setLastTargetedRoll = function (/** @type {[Json, string, string, boolean]} */ ...args) {
    const result = original.apply(this, args);
    hear(...args);
    return result;
  };
  Hooks.on("preCreateChatMessage", guarded(announced));
  isWatching = true;
}

/**
 * @param {RollListeners} on
 * @param {Json} data
 * @param {string} actorId
 * @param {string} tokenId
 * @param {boolean} isOurs false when the Game Aid repeats another client's roll
 */
function heard(on, data, actorId, tokenId, isOurs) {
  const rolled = whatWasRolled(data);
  const token = tokenAt(tokenId, actorId);
  const actor = token?.actor ?? /** @type {Actor | undefined} */ (game.actors.get(actorId));
  if (!rolled || !actor) return;
  const row = rowFor(actor, rolled, data);
  const isDefense = ["dodge", "parry", "block"].includes(rolled.kind);
  const before = isOurs && isDefense ? defending(actor) : undefined;
  noteUsed(actor, isDefense ? { retreat: (shown(data.targetmods ?? [], "retreat") ?? 0) > 0 } : { weapon: row?.name });
  if (!isOurs) return;
  // Read now: by the time of the message, the roller may have picked another target.
  const roll = isDefense ? defense(rolled.kind, row, data) : attack(actor, row, data);
  const waiting = {
    actorId,
    total: data.rtotal,
    tell: guarded((/** @type {SheetRoll["secrecy"]} */ secrecy) => {
      if (!unsent.delete(waiting)) return;
      const who = { actor, token, secrecy };
      return "choice" in roll ? on.defense({ ...who, ...roll, before }) : on.attack({ ...who, ...roll });
    }),
  };
  unsent.add(waiting);
  setTimeout(() => waiting.tell("blind"), MESSAGE_WAIT_MS);
}

/** @param {ChatMessage} message */
function announced({ speaker, rolls, blind, whisper }) {
  const roll = [...unsent].find(({ actorId, total }) => speaker.actor === actorId && rolls[0]?.total === total);
  roll?.tell(blind ? "blind" : whisper.length ? "whispered" : null);
}

/** A copied scene has tokens with the same ids. @type {(tokenId: string, actorId: string) => TokenDocument | null} */
function tokenAt(tokenId, actorId) {
  const tokens = [canvas?.scene, ...game.scenes.contents].map((scene) => scene?.tokens.get(tokenId));
  return tokens.find((token) => token && token.actorId === actorId) ?? null;
}

/**
 * Only the link on the roll's message says: `[@id@M:"Axe (Swung)"]`, or `[@id@Dodge +3 retreat]`.
 * @param {Json} data
 * @returns {{kind: string, name: string} | null}
 */
function whatWasRolled({ chatthing }) {
  const link = String(chatthing).replace(/^\[(?:@[^@]*@)?|\]$/g, "");
  const weapon = /^([MRAPB]):(["'])(.*)\2$/s.exec(link);
  if (weapon) return { kind: KINDS[/** @type {keyof KINDS} */ (weapon[1])], name: weapon[3].replaceAll("\\'", "'") };
  const score = /^(?:"[^"]*"|'[^']*')?[\s!]*(dodge|parry|block)(?![a-z])(?::(?:"([^"]*)"|(\S*)))?/i.exec(link);
  return score && { kind: score[1].toLowerCase(), name: score[2] ?? score[3] ?? "" };
}

/** @type {(actor: Actor, rolled: {kind: string, name: string}, data: Json) => Row | undefined} */
function rowFor(actor, { kind, name }, { origtarget }) {
  const rows = rowsOf(actor).filter(
    (row) => [row.rolledAs, row.name].includes(name) && (kind === "attack" || row.isRanged === (kind === "ranged")),
  );
  const exact = rows.filter(({ rolledAs }) => rolledAs === name);
  return exact.find(({ level }) => level === origtarget) ?? exact[0] ?? rows[0];
}

/** @type {(actor: Actor, row: Row | undefined, data: Json) => AttackRoll} */
function attack(actor, row, data) {
  const targets = [...game.user.targets].map((token) => token.document);
  const weapon = { weapon: row?.name ?? plainName(data.thing), mode: row?.mode ?? "" };
  // At an effective skill under 3, the Game Aid calls a 3 or 4 both a failure and a critical success.
  if (data.failure && !data.isCritSuccess) {
    return data.isCritFailure
      ? { targets, outcome: "critical_miss", event: { kind: "critical_miss", ...weapon }, assumed: [] }
      : { targets, outcome: "miss", event: null, assumed: [] };
  }
  const system = systemOf(actor);
  /** @type {Modifier[]} */
  const modifiers = data.targetmods ?? [];
  const bodies = targets.flatMap((token) => /** @type {any} */ (token.actor)?.hitLocationsWithDR ?? []);
  const location = aimedAt(
    modifiers,
    bodies.flatMap(({ where }) => where || []),
  );
  const deceptive = shown(modifiers, "deceptive");
  const isTelegraphic = shown(modifiers, "telegraphic") !== undefined;
  const isStrong = system.conditions?.maneuver === "aoa_strong" || shown(modifiers, "strong") !== undefined;
  const isBehind = shown(modifiers, "behind") !== undefined;
  const by = row ? sentBy(row) : "melee";
  // Sheets seldom mark a tight beam, and a gun that burns is nearly always one.
  const isBeam = by === "bullet" && /\bburn\b(?!.*\bex\b)/i.test(row?.damage ?? "");
  const event = {
    kind: "attacked",
    from_sheet: true,
    ...weapon,
    damage: row?.damage || undefined,
    attacker_st: score(system.attributes?.ST?.value),
    strong: (isStrong && !row?.isRanged) || undefined,
    by,
    tight_beam: isBeam || undefined,
    hits: score(data.rofrcl) ?? 1,
    critical: Boolean(data.isCritSuccess),
    location: location ?? usualLocation(),
    location_hint: "torso",
    deceptive_cost: score(-(deceptive ?? 0)),
    telegraphic: isTelegraphic || undefined,
    from: isBehind ? "behind" : undefined,
    chinks: shown(modifiers, "chinks") !== undefined || undefined,
  };
  const unseen = {
    damage: !event.damage,
    location: !location,
    penalty: deceptive === undefined && !isTelegraphic && !row?.isRanged,
    from: !isBehind,
    by: !row || row.isRanged,
    tight_beam: isBeam,
    half_range: row?.isRanged,
  };
  const assumed = Object.entries(unseen).flatMap(([field, isUnseen]) => (isUnseen ? field : []));
  return { targets, outcome: event.critical ? "critical_hit" : "hit", event, assumed };
}

/** Where the Game Aid's damage dialog would put the blow. */
function usualLocation() {
  const chosen = hostSetting("gurps", "damage.default-hitlocation") ?? hostSetting("gurps", "default-hitlocation");
  return chosen === "Random" ? chosen : "Torso";
}

/**
 * The Game Aid takes the FP for a Feverish Defense itself, so that is no extra here.
 * @type {(kind: string, row: Row | undefined, data: Json) => DefenseRoll}
 */
function defense(kind, row, { targetmods = [], finaltarget, rolls, rtotal }) {
  const extras = /** @type {const} */ (["retreat", "drop"]).filter((extra) => (shown(targetmods, extra) ?? 0) > 0);
  const faces = String(rolls).split(",").map(Number);
  // Dice that a player threw and typed in as a total have no faces to speak of.
  const areDice = faces.length === 3 && faces.every((face) => face >= 1 && face <= 6);
  return {
    choice: `${[kind === "parry" && row ? `parry:${row.name}` : kind, ...extras].join("+")}=${finaltarget}`,
    dice: areDice && faces[0] + faces[1] + faces[2] === rtotal ? faces : rtotal,
  };
}
