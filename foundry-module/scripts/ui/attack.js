/**
 * What an attack adds to its card: who struck, what was taken from the roll or assumed, and who is waited for.
 * @import { Child } from "../shared/dom.js"
 * @import { Ask, Field, GameEvent } from "../shared/protocol.js"
 * @import { Attack, Entry } from "../stored.js"
 * @import { Card } from "./message.js"
 * @typedef {{text: string, assumed: boolean}} Term
 * @typedef {Attack & {damage?: string, isBurst?: boolean, toApply?: number, terms: Term[]}} AttackShown
 */

import { attackIn, CHOICE, DEFENSE, weaponIn } from "../exchange/attack.js";
import { actorAt, t } from "../foundry.js";
import { description } from "../service.js";
import { h } from "../shared/dom.js";
import { fieldsOf } from "../shared/protocol.js";

/** The fields of an attack that its card shows and the GM may amend, besides any that were assumed. */
const TERMS = [
  "location",
  "hits",
  "deceptive_cost",
  "telegraphic",
  "penalty",
  "from",
  "critical",
  "strong",
  "unaware",
  "half_range",
  "chinks",
  "divisor",
];

/** @type {(entry: Entry, more?: string[]) => Field[]} */
export function termsOf({ attack }, more = []) {
  const ids = [...new Set([...more, ...TERMS, ...(attack?.assumed ?? [])])];
  const fields = description ? fieldsOf(description, "attacked") : [];
  return ids.flatMap((id) => fields.find((field) => field.id === id) ?? []);
}

/** @type {(field: Field, event: GameEvent) => string} */
function spelled({ id, label, type, choices, default: usual }, event) {
  const value = event[id] ?? usual;
  if (type === "boolean") return value ? label : t("attack.term", { label, value: t("attack.no") });
  const word = value ? (choices?.find((choice) => choice.id === value)?.label ?? value) : t("attack.none");
  return t("attack.term", { label, value: String(word).toLowerCase() });
}

/** @type {(entry: Entry) => AttackShown | undefined} */
export function attackShown(entry) {
  const { attack } = entry;
  const event = attackIn(entry);
  if (!attack || !event) return attack && { ...attack, toApply: entry.struck?.toApply, terms: [] };
  const terms = termsOf(entry)
    .map((field) => ({ field, assumed: attack.assumed.includes(field.id) }))
    .filter(({ field, assumed }) => assumed || (event[field.id] ?? field.default) !== field.default)
    .map(({ field, assumed }) => ({ text: spelled(field, event), assumed }));
  return { ...attack, damage: [event.damage, event.type].filter(Boolean).join(" "), isBurst: event.hits > 1, terms };
}

/**
 * `Ann attacks Orc with Axe.`
 * @type {(attack: Attack, target: string, unveiled?: boolean) => string}
 */
export function whoStruck({ name, weapon, unseen }, target, unveiled = false) {
  if (unseen && !unveiled) return t("attack.unseen", { target });
  return t(weapon ? "attack.with" : "attack.plain", { name, target, weapon: weapon ?? "" });
}

/** An entry that is a roll on a critical miss table. @type {(entry: Entry) => {weapon: string} | undefined} */
export function fumbleShown({ events: [event] }) {
  return event?.kind === "critical_miss" ? { weapon: weaponIn(event) } : undefined;
}

/** @type {(fumble: {weapon: string}, name: string) => string} */
export const whoFumbled = ({ weapon }, name) => t(weapon ? "attack.fumbleWith" : "attack.fumble", { name, weapon });

/** The GM, and the attacker's own players. @param {Attack} attack */
export const knowsAttacker = ({ from }) => game.user.isGM || Boolean(actorAt(from)?.isOwner);

/** @param {Card["result"]} result */
const damageRolled = (result) =>
  (result?.rolls ?? []).filter(({ purpose }) => purpose === "damage").map(({ total }) => total);

/** The prompts for a burst's damage would otherwise all look alike. @type {(card: Card, ask: Ask) => Ask} */
export const withHitNamed = ({ attack, result }, ask) =>
  attack?.isBurst && ask.purpose === "damage"
    ? { ...ask, text: t("attack.forHit", { n: damageRolled(result).length + 1, question: ask.text }) }
    : ask;

/** The attacker's own dice are shown even where the wound is the GM's secret. @type {(attack: AttackShown, result: Card["result"]) => Child[]} */
export function terms(attack, result) {
  const known = knowsAttacker(attack);
  /** @param {boolean} assumed */
  const texts = (assumed) => attack.terms.filter((term) => term.assumed === assumed).map(({ text }) => text);
  const totals = damageRolled(result);
  const rolled = totals.length > 0 && t("attack.damageRolled", { totals: totals.join(", ") });
  const toApply = attack.toApply && t("attack.toApply", { n: attack.toApply });
  const read = [...(known ? [attack.damage, rolled] : []), ...texts(false), toApply].filter(Boolean).join(" · ");
  const assumed = known && texts(true).join(" · ");
  return [read && h("small", {}, read), assumed && h("small", {}, t("attack.assumed", { terms: assumed }))];
}

/**
 * Where a waiting attack stands, with no number that this user may not see.
 * @type {(card: Card, attack: AttackShown, mayLook: boolean) => Child}
 */
export function progress({ state, result, name }, attack, mayLook) {
  if (state !== "asking" || result?.status !== "waiting") return null;
  const { purpose, attackers } = result.ask;
  const failed = result.rolls.filter((roll) => mayLook && roll.purpose === DEFENSE);
  const rolled = failed.map(({ label, total = 0, target = 0 }) => t("attack.rolled", { label, total, target }));
  const isInPart = result.rolls.some((roll) => roll.purpose === DEFENSE && roll.success);
  const stage = attackers
    ? isInPart
      ? "landsInPart"
      : "lands"
    : [CHOICE, DEFENSE].includes(purpose)
      ? "defends"
      : "rolls";
  const attacker = attack.unseen && !knowsAttacker(attack) ? t("attack.someone") : attack.name;
  return h("p", {}, [...rolled, t(`attack.${stage}`, { name, attacker })].join(" "));
}
