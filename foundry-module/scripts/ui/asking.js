/**
 * A card's prompt: offered while an answer would count, and acknowledged once one has been given.
 * @import { Answer, Ask, Json } from "../shared/protocol.js"
 * @import { Card } from "./message.js"
 * @import { Subject } from "./subject.js"
 */

import { rollerOf, throwerOf } from "../asked.js";
import { askOf, CHOICE, DEFENSE } from "../exchange/attack.js";
import { postOrder } from "../exchange/outbox.js";
import { entriesOf, outboxOf } from "../flags.js";
import { insiders, isHidden, notify, t } from "../foundry.js";
import { order } from "../queue.js";
import { isReady } from "../service.js";
import { h } from "../shared/dom.js";
import { isPlayers } from "../shared/protocol.js";
import { choiceLabel, prompt } from "../shared/working.js";
import { withHitNamed } from "./attack.js";
import { defensePrompt } from "./defense.js";
import { subjectAt } from "./subject.js";

/**
 * One click throws all the dice that go with it, such as the damage of every hit of a burst, as the rules come to ask
 * for them. After a reload, or a reroll (which changes the entry's `seed`), they are simply asked for. By card.
 * @type {Map<string, {card: Card, seed?: string, covers: (ask: Ask) => boolean, thrown: Set<string>}>}
 */
const rolling = new Map();

/** @type {(actor: Actor, card: Card, ask: Ask) => boolean} */
function mayRoll(actor, card, ask) {
  if (game.user.isGM) return true;
  const thrower = throwerOf(actor, card, ask);
  return Boolean(
    thrower?.isOwner && isPlayers(ask) && rollerOf(thrower) !== "gm" && !card.blind?.includes(thrower.uuid),
  );
}

/**
 * The answer that is on its way to the rules, if any is.
 * @type {(subject: Subject, card: Card, ask: Ask) => Answer | undefined}
 */
function noted({ actor, ledger, orders }, card, ask) {
  const thrower = throwerOf(actor, card, ask);
  const posted = thrower ? outboxOf(thrower).flatMap((letter) => letter.order ?? []) : [];
  const sent = [...orders, ...posted].filter(({ entry }) => entry === card.id);
  const entry = ledger.queue.find(({ id }) => id === card.id);
  const fromSheet = [CHOICE, DEFENSE].includes(ask.purpose) ? sent.find(({ type }) => type === "defend") : undefined;
  const answer = sent.find(({ type, data }) => type === "answer" && data?.key === ask.key);
  return entry?.ahead?.[DEFENSE] ?? entry?.given[ask.key] ?? answer?.data?.answer ?? fromSheet?.data?.dice;
}

/** @type {(subject: Subject | null, card: Card, ask: Ask) => boolean} */
const isOpen = (subject, card, ask) =>
  subject !== null &&
  mayRoll(subject.actor, card, ask) &&
  noted(subject, card, ask) === undefined &&
  subject.ledger.queue.some((entry) => entry.id === card.id && askOf(entry)?.key === ask.key);

/** What a click that has been taken is waiting for. */
export function awaited(said = "") {
  const gm = game.users.find(({ isGM, active }) => isGM && active);
  const text = t(gm ? "ask.waitingForService" : "ask.waitingForGm");
  return h("p", { class: "kd-noted", role: "status" }, `${said} ${text}`.trim());
}

/**
 * The prompt, or what the card is waiting for instead.
 * @param {Subject} subject
 * @param {Card} card
 */
export function promptOrProgress(subject, card) {
  const { actor, ledger } = subject;
  const ask = card.result?.status === "waiting" ? card.result.ask : undefined;
  const waiting = ledger.queue.filter(({ state }) => state !== "refused");
  const place = waiting.findIndex(({ id, state }) => id === card.id && state === "new");
  if (card.attack && place > 0 && (isReady() || waiting[0].state !== "new")) {
    return h("p", { class: "kd-noted", role: "status" }, t("attack.inLine", { name: card.name }));
  }
  if (ask && isOpen(subject, card, ask)) {
    const goesOn = rolling.get(card.id)?.covers(ask);
    return goesOn ? h("p", { class: "kd-noted" }, t("ask.rolling")) : askFor(actor, card, ask);
  }
  const mine = ask ? throwerOf(actor, card, ask)?.isOwner : actor.isOwner || card.attack;
  const answer = ask && noted(subject, card, ask);
  if (!mine || (answer === undefined && place < 0)) return null;
  return awaited(ask && answer !== undefined ? t("ask.noted", { answer: spelled(ask, answer) }) : "");
}

/** @type {(ask: Ask, answer: Answer) => string} */
const spelled = (ask, answer) => (typeof answer === "string" ? choiceLabel(ask, answer) : [answer].flat().join(", "));

/**
 * Dice take a while to fall, and someone else may have answered meanwhile.
 * @type {(actor: Actor, card: Card, ask: Ask, answer: Answer, ahead?: Json) => unknown}
 */
function send(actor, card, ask, answer, ahead) {
  const [thrower, data] = [throwerOf(actor, card, ask), { key: ask.key, answer, ahead }];
  if (!isOpen(subjectAt(card.actor), card, ask)) {
    rolling.delete(card.id);
    return notify("warn", t("ask.tooLate", { answer: spelled(ask, answer) }));
  }
  return game.user.isGM || !thrower || thrower === actor
    ? order(actor, "answer", card.id, data)
    : postOrder(thrower, actor.uuid, "answer", card.id, data);
}

/** @type {(actor: Actor, card: Card, ask: Ask) => Promise<void>} */
async function roll(actor, card, ask) {
  const thrown = await new Roll(ask.formula ?? String(ask.dice)).evaluate();
  const thrower = throwerOf(actor, card, ask) ?? actor;
  const secret = card.quiet || !thrower.hasPlayerOwner || isHidden(thrower);
  const whisper = secret ? insiders(card.blind?.includes(thrower.uuid) ? null : thrower) : null;
  await /** @type {any} */ (game).dice3d?.showForRoll(thrown, game.user, true, whisper);
  const faces = thrown.dice.flatMap((die) => die.results.map(({ result }) => result));
  await send(actor, card, ask, faces);
}

/** @type {(actor: Actor, card: Card, ask: Ask) => HTMLElement} */
function askFor(actor, card, ask) {
  const seed = () => entriesOf(actor).find(({ id }) => id === card.id)?.seed;
  /** @param {(later: Ask) => boolean} covers */
  const rollLater = (covers) => rolling.set(card.id, { card, seed: seed(), covers, thrown: new Set([ask.key]) });
  if (ask.purpose === CHOICE) {
    return defensePrompt(ask, (choice, dice) => {
      if (dice === undefined) rollLater(({ purpose }) => purpose === DEFENSE || purpose === "acrobatics");
      return send(actor, card, ask, choice, dice === undefined ? undefined : { [DEFENSE]: dice });
    });
  }
  return prompt(withHitNamed(card, ask), t, {
    answer: (answer) => send(actor, card, ask, answer),
    roll() {
      if (ask.attackers) rollLater((later) => Boolean(later.attackers && later.dice));
      return roll(actor, card, ask);
    },
  });
}

/** Throws the dice that an earlier click on this client has promised. @param {Actor} actor */
export async function rollOn(actor) {
  for (const [id, { card, seed, covers, thrown }] of rolling) {
    const subject = card.actor === actor.uuid && subjectAt(actor.uuid);
    if (!subject) continue;
    const entry = subject.ledger.queue.find((each) => each.id === id);
    const ask = entry && !entry.chores ? askOf(entry) : undefined;
    // Whatever has gone wrong, or is asked for afresh, is for a person to look at.
    const choosesAgain = ask?.purpose === CHOICE && !thrown.has(ask.key);
    if (!entry || entry.error || entry.seed !== seed || choosesAgain) rolling.delete(id);
    else if (ask && covers(ask) && !thrown.has(ask.key) && isOpen(subject, card, ask)) {
      thrown.add(ask.key);
      await roll(actor, card, ask);
    }
  }
}
