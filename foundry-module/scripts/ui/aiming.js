/**
 * The card of a hit that has no target, or several. It holds the hit until someone names one, and then becomes the
 * attack's own card. Deleting it drops the hit.
 * @import { Child } from "../shared/dom.js"
 * @import { Hit } from "../stored.js"
 * @typedef {{state: "aiming", actor: string, hit: Hit, among: string[]}} Aiming `actor` is the attacker
 */

import { post, postHit } from "../exchange/outbox.js";
import { outboxOf, pack, unpack } from "../flags.js";
import { actorAt, combatantsOf, flagsOf, ID, insiders, messageAt, t, tokensOf } from "../foundry.js";
import { host } from "../hosts/host.js";
import { button, h, row } from "../shared/dom.js";
import { awaited } from "./asking.js";
import { paragraph } from "./message.js";
import { highlighting } from "./token-link.js";

const MOST_OFFERED = 12;

/** @param {Hit} hit */
export const question = ({ attack: { name, weapon = "" } }) =>
  t(weapon ? "attack.whomWith" : "attack.whom", { name, weapon });

/** @type {(attacker: Actor, hit: Hit, among: string[]) => Promise<void>} */
export async function askForTarget(attacker, hit, among) {
  if (messageAt(hit.id)) return;
  const data = {
    _id: hit.id,
    content: paragraph(question(hit)),
    whisper: insiders(hit.blind ? null : attacker),
    speaker: { alias: t("name") },
    flags: { [ID]: { card: pack(attacker, { state: "aiming", hit, among }) } },
  };
  await ChatMessage.create(data, { keepId: true });
}

/** @param {string} id */
export async function dropQuestion(id) {
  const message = messageAt(id);
  if (unpack(flagsOf(message)?.card)?.state === "aiming") await message?.delete();
}

/** @param {TokenDocument} token */
const isInSight = (token) => game.user.isGM || (!token.hidden && (token.object?.visible ?? true));

/**
 * Whatever this user targets now comes first. Then those that were targeted, else the fight, else the scene.
 * @type {(attacker: Actor, among: string[]) => TokenDocument[]}
 */
function candidates(attacker, among) {
  const targeted = [...(game.user.targets ?? [])].map((token) => token.document);
  const named = among.flatMap((uuid) => actorAt(uuid) ?? []).flatMap((actor) => tokensOf(actor).slice(0, 1));
  const fighting = (combatantsOf(attacker)[0]?.parent?.turns ?? []).flatMap(({ token, hidden, isDefeated }) =>
    token && !isDefeated && (game.user.isGM || !hidden) ? [token] : [],
  );
  const around = tokensOf(attacker)[0]?.parent?.tokens.contents ?? [];
  const likely = [named, fighting].find((tokens) => tokens.length > 1) ?? around;
  return [...new Set([...targeted, ...likely])]
    .filter(({ actor }) => actor && actor.uuid !== attacker.uuid && !host.unsupported(actor))
    .filter(isInSight)
    .slice(0, MOST_OFFERED);
}

/** @type {(attacker: Actor, card: Aiming) => Child[]} */
export function targetButtons(attacker, { hit, among }) {
  if (outboxOf(attacker).some((letter) => (letter.hit?.id ?? letter.drops) === hit.id)) return [awaited()];
  const tokens = candidates(attacker, among);
  /** @param {TokenDocument} token */
  const offer = (token) => {
    const namesakes = token.parent?.tokens.filter((each) => each.name === token.name && isInSight(each)) ?? [];
    const n =
      namesakes
        .map(({ id }) => id)
        .sort()
        .indexOf(token.id) + 1;
    const label = namesakes.length > 1 ? t("token.numbered", { name: token.name, n }) : token.name;
    const named = { ...hit, attack: { ...hit.attack, named: true } };
    const choose = () => token.actor && postHit(attacker, named, token.actor);
    return button(label, choose, { "data-token": token.id, ...highlighting(() => token.object) });
  };
  const nobody = button(t("attack.nobody"), () => post(attacker, { drops: hit.id }));
  return [h("div", { class: "kd-ask kd-stack" }, row(tokens.map(offer), nobody), h("small", {}, t("attack.orTarget")))];
}
